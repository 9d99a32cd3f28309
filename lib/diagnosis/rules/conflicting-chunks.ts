import { getPassageTitle } from "@/lib/assembly/passage-title";
import { areSimilar, findConflict, haveDifferentFacets } from "../compare-chunks";
import type { DiagnosisRule } from "../diagnosis-context";
import { getEdition, isLaterEdition } from "../edition";
import { formatChunkName, quoteRange, toRange } from "../wording";
import { getFindingCause } from "../diagnosis";

/**
 * Two near-duplicate chunks have different numbers, and no metadata shows which is current. The answer may be correct.
 */
export const findConflictingChunks: DiagnosisRule = (context, earlier) => {
  const { answer, text, expectation } = context;
  if (expectation.agrees || earlier.some((finding) => getFindingCause(finding) === "mismatch") || !/\d/.test(text))
    return [];
  const conflict = findConflict(context, (used, other) => {
    if (
      getPassageTitle(used) !== getPassageTitle(other) ||
      !areSimilar(used, other, 0.8) ||
      haveDifferentFacets(used, other)
    )
      return false;
    return !isLaterEdition(getEdition(used), getEdition(other)) && !isLaterEdition(getEdition(other), getEdition(used));
  });
  if (!conflict?.hasNumber) return [];
  const { chunk, other, claim } = conflict;
  const message = `${quoteRange(text, claim, 50)} follows ${formatChunkName(answer, chunk)}, but a near copy gives another figure; find which is current, and remove the other from the index.`;
  const pointer = { text: toRange(claim), chunk, rival: [...answer.chunks, ...answer.dropped].indexOf(other) };
  return [
    { kind: "conflicting_chunks", basis: "suspected", message, pointer },
    { kind: "mismatch.conflicting_chunks", basis: "suspected", message, pointer, isWeak: true },
  ];
};
