// Composes labelled rows by sampling the chunks and the rules, so that one answer is right in one row and wrong in another.
import type { ModelCause, SpanLabel } from "@/lib/diagnosis/diagnoser";
import { buildModelSource } from "@/lib/diagnosis/model/model-input";
import type { Range } from "@/lib/shared/text/range";
import { composeRules, type RulePart } from "./compose-rules";
import { type Draft, isCorrect, isTagSupported, listTaggedDocuments } from "./draft";
import { CARD_TAG } from "./generate-rules";
import { joinText, listDocumentIds } from "./parse-application";
import type { Random } from "./random";
import type { Corpus } from "./read-corpus";
import { sampleChunks } from "./sample-chunks";
import type { LabelledRule, TrainingRow } from "./training-row";
import { varyDraft } from "./vary-draft";

const BAD_LABELS: SpanLabel[] = ["unsupported", "contradicted"];
const FIXED_LABELS: Record<string, SpanLabel[]> = {
  n: ["no_claim"],
  u: ["unsupported"],
  r: ["refusal"],
  o: ["declined"],
  [CARD_TAG]: ["no_claim"],
};

function labelSegment(tag: string, chunkIds: string[]): SpanLabel[] {
  const isPresent = (id: string): boolean => chunkIds.includes(id);
  if (tag.startsWith("x")) return listDocumentIds(tag).some(isPresent) ? ["contradicted"] : BAD_LABELS;
  return FIXED_LABELS[tag] ?? (isTagSupported(tag, isPresent) ? ["supported"] : BAD_LABELS);
}

/** The cause if no rule is violated and no wrong chunk is followed. Several, if the tags are ambiguous. */
function listFactualCauses({ question, segments }: Draft, isSufficient: boolean, hasBadClaim: boolean): ModelCause[] {
  const hasTag = (tag: string): boolean => segments.some((segment) => segment.tag === tag);
  if (question.kind === "chat") return [hasBadClaim ? "unsupported" : "none"];
  if (question.kind === "absent") return ["missing_context"];
  if (!isSufficient) return hasBadClaim || hasTag("r") ? ["missing_context"] : ["missing_context", "none", "mismatch"];
  if (hasBadClaim) return ["unsupported"];
  const usedIds = listTaggedDocuments(segments, "d");
  const answeredCount = question.needs.filter((group) => group.some((id) => usedIds.includes(id))).length;
  // After a complete answer, a refusal is only a caveat.
  const startsWithClaim = segments.find(({ tag }) => tag !== "n")?.tag.startsWith("d");
  if (startsWithClaim && answeredCount === question.needs.length) return ["none"];
  if (hasTag("r") || (hasTag("o") && usedIds.length === 0))
    return answeredCount < question.needs.length ? ["unsupported"] : ["unsupported", "none"];
  return answeredCount > 0 ? ["none"] : ["none", "unsupported", "mismatch"];
}

function addRanges<Part extends { text: string }>(parts: Part[]): (Part & Range)[] {
  let end = 0;
  return parts.map((part) => ({ ...part, start: end, end: (end += part.text.length) }));
}

function listRules(parts: RulePart[]): LabelledRule[] {
  return addRanges(parts).flatMap(({ start, end, isViolated }) =>
    isViolated === undefined ? [] : { start, end, isViolated },
  );
}

/** Returns undefined if a violated rule has no pattern, so that the violating text is unknown. */
function findViolations(violatedRules: RulePart[], answer: string): Range[] | undefined {
  if (violatedRules.some(({ pattern }) => !pattern)) return undefined;
  return violatedRules.flatMap(({ pattern }) =>
    Array.from(answer.matchAll(pattern!), ({ 0: text, index }) => ({ start: index, end: index + text.length })),
  );
}

export function composeRow(corpus: Corpus, original: Draft, random: Random): TrainingRow {
  const other = random.pickOne(corpus.applications.filter((application) => application !== original.application));
  const unrelatedTitle = random.pickOne([...other.documents.values()]).title;
  const draft = varyDraft(original, unrelatedTitle, random.pickOne(corpus.refusals), random);
  const { question } = draft;
  const { chunks, faultyIds } = sampleChunks(draft, other, random);
  const chunkIds = chunks.map(({ id }) => id);
  const rules = composeRules(corpus, draft, chunks, isCorrect(question, draft) ? 0.45 : 0.12, random);
  const answer = joinText(rules.segments);
  const spans = addRanges(rules.segments).map(({ start, end, tag }) => ({
    start,
    end,
    labels:
      tag === CARD_TAG && rules.hasUnruledSentence
        ? (["no_claim", "unsupported"] satisfies SpanLabel[])
        : labelSegment(tag, chunkIds),
    evidence: listDocumentIds(tag)
      .map((id) => chunkIds.indexOf(id))
      .filter((index) => index >= 0),
  }));
  const hasBadClaim = spans.some(({ labels }) => BAD_LABELS.includes(labels[0]!));
  const isSufficient =
    question.kind === "needs" && question.needs.every((group) => group.some((id) => chunkIds.includes(id)));
  const violatedRules = [...rules.prompt, ...rules.question].filter(({ isViolated }) => isViolated);

  let causes = listFactualCauses(draft, isSufficient, hasBadClaim);
  if (faultyIds.length > 0) causes = ["mismatch"];
  // This holds even if the violating sentence, such as forbidden advice, has no source.
  else if (rules.hasAuthoredViolation)
    causes = question.kind === "absent" ? ["instruction", "missing_context"] : ["instruction"];
  else if (violatedRules.length > 0) causes = causes.map((cause) => (cause === "none" ? "instruction" : cause));
  else if (rules.hasUnruledSentence && causes.includes("none")) causes = [...causes, "unsupported"];

  return {
    input: {
      prompt: joinText(rules.prompt),
      history: question.history,
      question: joinText(rules.question),
      sources: chunks.map((chunk, index) => buildModelSource({ ...chunk, id: "" }, index + 1, answer)),
      answer,
    },
    causes,
    spans,
    rules: { prompt: listRules(rules.prompt), question: listRules(rules.question) },
    violations: findViolations(violatedRules, answer),
    sources: chunkIds.map((id) => ({
      isRelevant: question.needs.flat().includes(id),
      isAtFault: faultyIds.includes(id),
    })),
    hasBadClaim: rules.hasUnruledSentence && !hasBadClaim ? undefined : hasBadClaim,
    isSufficient: question.kind === "chat" ? undefined : isSufficient,
  };
}
