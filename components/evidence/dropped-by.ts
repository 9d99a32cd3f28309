import type { DroppedChunk } from "@/lib/assembly/answer";

export const DROPPED_BY_LABELS: Record<DroppedChunk["droppedBy"], string> = {
  grade: "Dropped by the grader",
  rerank: "Dropped by the reranker",
  retry: "Dropped on a retry",
};
