import type { Answer, EvidenceGap } from "../answer";
import type { Step } from "../tree/steps";

/** A gap for each step whose content the diagnosis needs and that has only a `*_ref` URI for it. */
export function findExternalContent(
  steps: Step[],
  call: Step | undefined,
  { answer, chunks }: Pick<Answer, "answer" | "chunks">,
): EvidenceGap[] {
  const hasChunkTexts = chunks.length > 0 && chunks.every(({ text }) => text);
  const isNeeded = (step: Step, key: string): boolean => {
    if (key === "gen_ai.tool.call.result")
      return !hasChunkTexts || !call?.messages?.some(({ role }) => role === "tool");
    if (key === "gen_ai.retrieval.documents") return !hasChunkTexts;
    if (step !== call) return false;
    return key === "gen_ai.output.messages" ? answer === null : !hasChunkTexts;
  };
  return steps
    .filter((step) => step.externalContent?.some((key) => isNeeded(step, key)))
    .map(({ span }) => ({ kind: "content_external", spanId: span.spanId }));
}
