import type { Chunk } from "@/lib/assembly/answer";
import { areSimilar, haveDifferentFacets } from "../compare-chunks";
import type { Finding } from "../diagnosis";
import type { DiagnosisContext } from "../diagnosis-context";
import { getEdition, isLaterEdition } from "../edition";
import { rankChunks } from "../relevant-chunks";
import { listGroundedClaims } from "../used-chunks";
import { formatChunkName, toRange } from "../wording";
import { describeOlderEdition, isSuperseded } from "./older-edition";
import type { FindingSubkind } from "../finding-kinds";

const MIN_RELEVANCE = 0.3;
/** Chunks that share fewer of their terms than this are on different topics. */
const MIN_TOPIC_OVERLAP = 0.15;

/** Whether `other` is a year or more newer, which sibling pages for different plans or products seldom are. */
function isMuchLater(other: Chunk, used: Chunk): boolean {
  const [old, next] = [getEdition(used), getEdition(other)];
  const countMonths = ({ date }: typeof old): number => (date ? 12 * date[0]! + (date[1] ?? 6) : NaN);
  return (
    !haveDifferentFacets(used, other) &&
    isLaterEdition(next, old) &&
    (old.retired || countMonths(next) - countMonths(old) >= 12)
  );
}

/** The diagnoser identifies the faulty chunk and the correct one. Their metadata determines the finding's kind. */
export function describeMismatch(context: DiagnosisContext): Finding | null {
  const { answer, claims, expectation } = context;
  const faulty = rankChunks(context, "faultProbability").find(({ chunk }) => !expectation.goldSeen.includes(chunk));
  if (!faulty?.probability) return null;
  const { chunk } = faulty;
  const used = answer.chunks[chunk]!;
  const groundedClaims = listGroundedClaims(claims);
  const claim = groundedClaims.find(({ evidence }) => evidence.chunk === chunk) ?? groundedClaims[0];
  const relevant = rankChunks(context, "relevanceProbability").find(
    (other) => other.chunk !== chunk && other.probability >= MIN_RELEVANCE,
  );
  const correctIndex = expectation.goldSeen[0] ?? relevant?.chunk;
  const correctChunk = answer.chunks[correctIndex ?? -1];
  if (correctChunk && isSuperseded(used, correctChunk, answer))
    return describeOlderEdition(context, chunk, correctChunk, claim);

  const createFinding = (kind: FindingSubkind<"mismatch">, problem: string): Finding => ({
    kind: `mismatch.${kind}`,
    basis: "suspected",
    message: `The answer follows ${formatChunkName(answer, chunk)}, ${problem}.`,
    pointer: {
      text: claim && toRange(claim),
      chunk,
      ...(correctChunk && { needed: { id: correctChunk.id, text: correctChunk.text } }),
    },
  });
  if (!correctChunk) {
    return getEdition(used).retired
      ? createFinding("withdrawn", "which is marked as out of date; remove it from the index")
      : createFinding(
          "wrong_variant",
          "which is out of date or about another case than the user’s; update it, or filter the search",
        );
  }
  const correctChunkName = formatChunkName(answer, correctIndex!);
  if (isMuchLater(correctChunk, used))
    return createFinding(
      "since_changed",
      `but the later ${correctChunkName} says otherwise; update or remove the old document`,
    );
  return areSimilar(used, correctChunk, MIN_TOPIC_OVERLAP)
    ? createFinding(
        "wrong_variant",
        `but ${correctChunkName} is the one that applies to this user; filter the search by what the user names`,
      )
    : createFinding(
        "off_question",
        `but ${correctChunkName} is the one that answers the question; rank that chunk higher, or tell the model to pick the chunk that fits`,
      );
}
