// The pipeline's own graders measure word overlap, which is cheap and lets some bad answers pass.
import type { SearchHit } from "./retriever";
import { computeTermCoverage, extractTopicTerms } from "./terms";

const MAX_PROMPT_PASSAGES = 3;
const REFUSAL_PATTERN =
  /(can't|cannot|couldn't|could not|don't|do not) (find|see|have)|keine Angaben|no encuentro|ne trouve/i;

export interface GradedHit extends SearchHit {
  grade: "correct" | "ambiguous" | "incorrect";
}

const extractHitTerms = (hits: SearchHit[]): string[] =>
  extractTopicTerms(hits.map(({ title, text }) => `${title} ${text}`).join(" "));

/** CRAG's retrieval evaluator. An article's editions and translations share a grade. */
export function gradeChunks(query: string, hits: SearchHit[]): GradedHit[] {
  const queryTerms = extractTopicTerms(query);
  return hits.map((hit) => {
    const termCoverage = computeTermCoverage(
      queryTerms,
      extractHitTerms(hits.filter(({ article }) => article === hit.article)),
    );
    return { ...hit, grade: termCoverage >= 0.6 ? "correct" : termCoverage >= 0.3 ? "ambiguous" : "incorrect" };
  });
}

/** CRAG's refinement: correct before ambiguous, and only the top-ranked edition of each page. */
export function refineHits(hits: GradedHit[]): SearchHit[] {
  return ["correct", "ambiguous"]
    .flatMap((targetGrade) => hits.filter(({ grade }) => grade === targetGrade))
    .filter((hit, index, orderedHits) => orderedHits.findIndex(({ source }) => source === hit.source) === index)
    .slice(0, MAX_PROMPT_PASSAGES);
}

/** Self-RAG's IsRel. */
export function isRelevant(query: string, chunks: SearchHit[]): boolean {
  return computeTermCoverage(extractTopicTerms(query), extractHitTerms(chunks)) >= 0.5;
}

/** Self-RAG's IsSup. */
export function isSupported(answer: string, chunks: SearchHit[]): boolean {
  return (
    REFUSAL_PATTERN.test(answer) || computeTermCoverage(extractTopicTerms(answer), extractHitTerms(chunks)) >= 0.35
  );
}

/** Self-RAG's IsUse. */
export function isUseful(answer: string): boolean {
  return !REFUSAL_PATTERN.test(answer);
}
