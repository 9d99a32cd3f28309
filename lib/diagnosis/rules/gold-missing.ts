import type { Answer, Passage } from "@/lib/assembly/answer";
import { isGoldMatch } from "../expectation";
import type { DiagnosisRule } from "../diagnosis-context";
import { LOSS_MESSAGES, type PassageLoss } from "../losses";
import { formatPassageName } from "../wording";

/** The golden case names the passages that were needed, and the model saw none of them. */
export const findMissingGoldChunk: DiagnosisRule = ({ answer, isFullyRecorded, expectation, badClaims, refusal }) => {
  const goldChunks = answer.expected.chunks;
  if (goldChunks.length === 0 || expectation.goldSeen.length > 0 || !isFullyRecorded || answer.retrieval !== "recorded")
    return [];
  if (refusal && expectation.expectsRefusal) return [];
  const { passage, loss } = findFurthestGoldPassage(answer, goldChunks);
  // Gold lists are rarely complete, so another chunk may have contained the answer.
  const isHarmless = expectation.agrees === true && badClaims.length === 0 && !refusal;
  return [
    {
      kind: isHarmless ? "gold_missed" : `missing_context.${loss}`,
      basis: "proven",
      message: `The passage that was needed, ${formatPassageName(passage)}, ${LOSS_MESSAGES[loss].what}; ${LOSS_MESSAGES[loss].fix}.`,
      pointer: { needed: { id: passage.id, text: passage.text } },
    },
  ];
};

/** The gold passage that reached the latest pipeline stage, and the stage that dropped it. */
function findFurthestGoldPassage(
  { chunks, dropped }: Answer,
  goldChunks: Passage[],
): { passage: Passage; loss: PassageLoss } {
  const isGold = (chunk: Passage): boolean => goldChunks.some((goldChunk) => isGoldMatch(chunk, goldChunk));
  const omittedChunk = chunks.find(isGold);
  if (omittedChunk) return { passage: omittedChunk, loss: "cut" };
  const droppedChunk = dropped.find(isGold);
  return droppedChunk
    ? { passage: droppedChunk, loss: droppedChunk.droppedBy }
    : { passage: goldChunks[0]!, loss: "not_retrieved" };
}
