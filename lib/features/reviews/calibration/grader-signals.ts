import type { Answer, Chunk, AnswerSignal } from "@/lib/assembly/answer";
import { isRejectedByGrader } from "@/lib/assembly/tree/track-chunks";
import { isGoldMatch } from "@/lib/diagnosis/expectation";

/** What calibration needs from a trace. It is small, so that thousands can be kept. */
export interface GraderSignals {
  signals: Pick<AnswerSignal, "name" | "value" | "passed" | "stage">[];
  /** Whether the pipeline's grader accepted any chunk. Null when it graded none. */
  acceptedChunk: boolean | null;
  /** Whether a gold chunk was retrieved at all, and whether one was kept. Null with no gold chunks. */
  gold: { retrieved: boolean; kept: boolean } | null;
  expectedRoute: string | null;
}

const isAccepted = (chunk: Chunk): boolean =>
  !isRejectedByGrader(chunk) && !/ambiguous|partial|unsure/i.test(chunk.grade ?? "");

export function extractGraderSignals({ chunks, dropped, signals, expected, retrieval }: Answer): GraderSignals {
  // A retry's chunks replaced those of the draft before it, and the reviewer judged only the last.
  const retrieved = [...chunks, ...dropped.filter(({ droppedBy }) => droppedBy !== "retry")];
  const gradedChunks = retrieved.filter(({ grade }) => grade !== null);
  const hasGold = (candidates: Chunk[]): boolean =>
    candidates.some((chunk) => expected.chunks.some((gold) => isGoldMatch(chunk, gold)));
  return {
    // A check that ran twice counts once, with its last result.
    signals: [
      ...new Map(signals.map(({ name, value, passed, stage }) => [name, { name, value, passed, stage }])).values(),
    ],
    acceptedChunk: gradedChunks.length ? gradedChunks.some(isAccepted) : null,
    gold:
      expected.chunks.length && retrieval === "recorded"
        ? { retrieved: hasGold(retrieved), kept: hasGold(chunks) }
        : null,
    expectedRoute: expected.route,
  };
}
