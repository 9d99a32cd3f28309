import { findPassages } from "@/lib/assembly/conventions/passages";
import type { ServerToolCall } from "@/lib/assembly/conventions/normalized-span";
import type { Passage } from "../answer";
import { isProsePassage } from "../tree/step-passages";
import { inferStageFromName } from "../stage-names";
import { isBefore, type Step } from "../tree/steps";

export interface ServerToolResult extends ServerToolCall {
  spanId: string;
  passages: Passage[];
  /** False when the span lacks the result, or has only the URLs and titles of a search's hits. */
  isRecorded: boolean;
}

/** The results of the tools that the provider ran, up to and including the answering `call`. */
export function listServerToolResults(steps: Step[], call: Step | undefined): ServerToolResult[] {
  return steps
    .filter((step) => step.operation === "model" && !(call && isBefore(call, step)))
    .flatMap(({ span, serverToolCalls = [] }) =>
      serverToolCalls.map((tool) => {
        const found = findPassages(tool.output);
        const passages = found?.some(isProsePassage) ? found : [];
        const hasHits = Object.values(tool.output ?? {}).some((value) => Array.isArray(value) && value.length > 0);
        const lacksText = inferStageFromName(tool.name) === "retrieve" && hasHits && passages.length === 0;
        return { ...tool, spanId: span.spanId, passages, isRecorded: tool.output !== undefined && !lacksText };
      }),
    );
}
