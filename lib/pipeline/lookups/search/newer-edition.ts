import type { Answer, Chunk } from "@/lib/assembly/answer";
import { getPassageSource } from "@/lib/assembly/passage-source";
import { getPassageTitle } from "@/lib/assembly/passage-title";
import { splitSentences } from "@/lib/diagnosis/text/sentences";
import { isNumericTerm, extractTerms } from "@/lib/diagnosis/text/terms";
import { haveDifferentFacets } from "@/lib/diagnosis/compare-chunks";
import { lexicalDiagnoser } from "@/lib/diagnosis/lexical/lexical-diagnoser";
import { getUsedChunkIndexes } from "@/lib/diagnosis/used-chunks";
import { diagnoseAnswer } from "@/lib/diagnosis/diagnose-answer";
import type { Diagnosis, Range } from "@/lib/diagnosis/diagnosis";
import { getEdition, isLaterEdition } from "@/lib/diagnosis/edition";
import { type PassageIndex, extractPassageTerms, type IndexedPassage } from "./passage-index";

export interface NewerEdition {
  /** Index into `answer.chunks`. */
  chunk: number;
  passage: IndexedPassage;
  claim?: Range;
}

const MAX_CHECKED_CHUNKS = 4;
const MAX_SEARCH_TERMS = 16;

/**
 * Finds passages similar to `usedChunk` that are known to have existed when the answer was given. A later edit cannot
 * make the answer wrong.
 */
async function findSimilarPassages(
  usedChunk: Chunk,
  answer: Answer,
  passageIndex: PassageIndex,
): Promise<IndexedPassage[]> {
  const weights = [
    ...passageIndex.computeWeights(extractPassageTerms(usedChunk).filter((term) => !isNumericTerm(term))),
  ];
  const rarestTerms = new Map(weights.sort((a, b) => b[1] - a[1]).slice(0, MAX_SEARCH_TERMS));
  return (await passageIndex.searchTerms(rarestTerms, 0.25)).filter(({ firstAt }) => firstAt <= answer.startedAt);
}

/** Applies the diagnosis's older-edition rule, as if `candidates` had been retrieved too. */
async function findNewerByLabels(answer: Answer, candidates: IndexedPassage[]): Promise<NewerEdition | null> {
  if (candidates.length === 0) return null;
  const path = { retrieved: null, reranked: null, grade: null, inPrompt: false, droppedBy: "rerank" as const };
  const dropped = candidates.map((candidate) => ({ ...candidate, ...path, id: candidate.key }));
  const { findings } = await diagnoseAnswer({ ...answer, dropped }, lexicalDiagnoser);
  const pointer = findings.find(({ kind }) => kind === "mismatch.older_edition")?.pointer;
  const passage = candidates.find(({ key }) => key === pointer?.needed?.id);
  return passage && pointer?.chunk !== undefined ? { chunk: pointer.chunk, passage, claim: pointer.text } : null;
}

function parseSentences(text: string): { words: string; numbers: string[] }[] {
  return splitSentences(text).map(({ start, end }) => {
    const terms = extractTerms(text.slice(start, end));
    return { words: terms.filter((term) => !isNumericTerm(term)).join(" "), numbers: terms.filter(isNumericTerm) };
  });
}

/** Whether `upload` may be the source document of `usedChunk`: no label that both have differs. */
function canBeSameDocument(upload: IndexedPassage, usedChunk: Chunk): boolean {
  const getFileNameKey = (passage: IndexedPassage | Chunk): string =>
    extractTerms(/[^/\\]*?(?=(?:\.\w+)?\/?$)/.exec(getPassageSource(passage)?.slice(-200) ?? "")?.[0] ?? "").join();
  if (haveDifferentFacets(usedChunk, upload)) return false;
  if (!getPassageTitle(usedChunk) && !getPassageSource(usedChunk)) return true;
  return getFileNameKey(upload) === getFileNameKey(usedChunk) || getEdition(upload).name === getEdition(usedChunk).name;
}

/**
 * Finds a claim whose source sentence appears in `uploads` with a different number, and never with the claim's number.
 */
function findNewerByChangedNumber(
  answer: Answer,
  { claims }: Diagnosis,
  chunk: number,
  uploads: IndexedPassage[],
): NewerEdition | null {
  const usedChunk = answer.chunks[chunk]!;
  const uploadSentences = uploads.flatMap((passage) =>
    parseSentences(passage.text).map((sentence) => ({ ...sentence, passage })),
  );
  for (const { start, end, evidence, verdict } of claims) {
    if (evidence?.chunk !== chunk || verdict !== "supported") continue;
    const claimTerms = extractTerms(answer.answer?.slice(start, end) ?? "");
    for (const { words, numbers } of parseSentences(usedChunk.text.slice(evidence.start, evidence.end))) {
      const matchingSentences = uploadSentences.filter(
        (sentence) => sentence.words === words && words.split(" ").length >= 3,
      );
      const hasRemovedNumber = numbers.some(
        (number) => claimTerms.includes(number) && !matchingSentences.some((t) => t.numbers.includes(number)),
      );
      const matchingSentence =
        hasRemovedNumber &&
        matchingSentences.find(
          ({ passage, numbers: uploadNumbers }) => uploadNumbers.length > 0 && canBeSameDocument(passage, usedChunk),
        );
      if (matchingSentence) return { chunk, passage: matchingSentence.passage, claim: { start, end } };
    }
  }
  return null;
}

/**
 * Finds a newer edition of a chunk that the answer uses. `getFirstSeenTime` returns when a chunk was first retrieved.
 */
export async function findNewerEdition(
  answer: Answer,
  diagnosis: Diagnosis,
  passageIndex: PassageIndex,
  getFirstSeenTime: (chunk: number) => Promise<number>,
): Promise<NewerEdition | null> {
  const retrievedTexts = new Set([...answer.chunks, ...answer.dropped].map(({ text }) => text));
  const laterEditions: IndexedPassage[] = [];
  for (const chunk of getUsedChunkIndexes(diagnosis.claims).slice(0, MAX_CHECKED_CHUNKS)) {
    const usedChunk = answer.chunks[chunk]!;
    const candidates = await findSimilarPassages(usedChunk, answer, passageIndex);
    laterEditions.push(
      ...candidates.filter(
        (candidate) =>
          !retrievedTexts.has(candidate.text) && isLaterEdition(getEdition(candidate), getEdition(usedChunk)),
      ),
    );
    const changed = findNewerByChangedNumber(
      answer,
      diagnosis,
      chunk,
      candidates.filter(({ uploaded }) => uploaded),
    );
    // An upload may itself be outdated, unless it was stored after the answer, or is newer than the chunk.
    if (
      changed &&
      (changed.passage.seq >= answer.startedAt || changed.passage.firstAt > (await getFirstSeenTime(chunk)))
    )
      return changed;
  }
  return await findNewerByLabels(answer, laterEditions);
}
