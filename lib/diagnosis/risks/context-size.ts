import type { DiagnosisContext, DiagnosisRule } from "../diagnosis-context";
import { findAnsweringChunk } from "../relevant-chunks";
import { getUsedChunkIndexes } from "../used-chunks";
import { formatChunkName } from "../wording";
import { getFindingCause } from "../diagnosis";

/** In characters, of which a token has about four. */
const MIN_LONG_CONTEXT_LENGTH = 8000;
const MIN_BLOATED_CONTEXT_LENGTH = 24_000;

const sumTextLengths = (sources: DiagnosisContext["sources"]): number =>
  sources.reduce((total, { text }) => total + text.length, 0);
const formatTokenEstimate = (size: number): string =>
  `about ${(Math.round(size / 400) * 100).toLocaleString("en")} tokens`;

/** The answer failed, and the needed chunk was in the middle of a long context, where models attend least. */
export const findLostInMiddle: DiagnosisRule = (context, earlier) => {
  const { answer, sources, claims, expectation } = context;
  const size = sumTextLengths(sources);
  if (sources.length < 5 || size < MIN_LONG_CONTEXT_LENGTH) return [];
  const failure = earlier.find(
    ({ kind, isWeak }) =>
      !isWeak &&
      kind !== "unsupported.citation" &&
      ["unsupported", "mismatch"].includes(getFindingCause({ kind }) ?? ""),
  );
  if (!failure) return [];
  const pointerIndex = answer.chunks.findIndex(({ text }) => text === failure.pointer.needed?.text);
  const neededIndex = pointerIndex >= 0 ? pointerIndex : (expectation.goldSeen[0] ?? findAnsweringChunk(context));
  if (
    neededIndex === null ||
    (expectation.goldSeen.length > 0 ? expectation.goldSeen : [neededIndex]).some((chunk) =>
      getUsedChunkIndexes(claims).includes(chunk),
    )
  )
    return [];

  // A pipeline may reorder its chunks for the prompt.
  const promptText = answer.prompt.map(({ text }) => text).join("\n");
  const ordered = sources.toSorted((a, b) => promptText.indexOf(a.text.trim()) - promptText.indexOf(b.text.trim()));
  const position = ordered.findIndex(({ chunk }) => chunk === neededIndex);
  if (
    position < 0 ||
    Math.min(sumTextLengths(ordered.slice(0, position)), sumTextLengths(ordered.slice(position + 1))) < size / 4
  )
    return [];
  return [
    {
      kind: "lost_in_middle",
      basis: "suspected",
      message: `What was needed is in ${formatChunkName(answer, neededIndex)}, in the middle of ${formatTokenEstimate(size)} of context, and went unused; send fewer chunks, with the best first.`,
      pointer: { chunk: neededIndex },
    },
  ];
};

export const findContextBloat: DiagnosisRule = ({ sources, claims, uncheckedClaims, refusal }) => {
  const chunks = sources.filter(({ chunk }) => chunk !== null);
  const size = sumTextLengths(chunks);
  if (size < MIN_BLOATED_CONTEXT_LENGTH || chunks.length < 8 || uncheckedClaims.length > 0 || refusal) return [];
  const usedIndexes = getUsedChunkIndexes(claims);
  if (usedIndexes.length === 0 || sumTextLengths(chunks.filter(({ chunk }) => usedIndexes.includes(chunk!))) > size / 5)
    return [];
  return [
    {
      kind: "context_bloat",
      basis: "suspected",
      message: `The model was given ${chunks.length} chunks, ${formatTokenEstimate(size)}, and the answer uses ${usedIndexes.length}; retrieve fewer, or rerank and keep the best.`,
      pointer: { chunk: chunks.findLast(({ chunk }) => !usedIndexes.includes(chunk!))!.chunk! },
    },
  ];
};
