import { findProviderPassages } from "@/lib/assembly/conventions/provider-passages";
import type { EvidenceGap, Passage } from "../answer";
import { listAncestors, isBefore, type Step } from "../tree/steps";
import type { AnswerExchange } from "./find-exchange";
import type { ServerToolResult } from "./server-tools";

/** The chunks that the provider retrieved, or that it was sent apart from the prompt's text. */
export interface ProviderContext {
  passages: Passage[];
  /** True when a payload lists documents, even if the list is empty. */
  isRecorded: boolean;
  isCitedOnly: boolean;
  gaps: EvidenceGap[];
}

/** Reads the request of the answering `call`, and the responses up to and including its own. */
export function findProviderContext(
  steps: Step[],
  { call, enclosingSteps: around }: AnswerExchange,
  serverTools: ServerToolResult[],
): ProviderContext {
  const answering = new Set(call && [...listAncestors(call), call]);
  let lists = steps
    .filter((step) => step.operation === "model" && !(call && isBefore(call, step)))
    .flatMap((step) =>
      [
        ...(answering.has(step) ? findProviderPassages([step.input ?? null, step.rawMessages ?? null]) : []),
        ...findProviderPassages([step.output ?? null, step.rawReply ?? null]),
        ...(step.documents?.length ? [{ passages: step.documents, lacksText: false, isCitedOnly: true }] : []),
      ].map((list) => ({ ...list, spanId: step.span.spanId })),
    );
  // An application's function may return the provider's response, which the model's own span does not record.
  if (lists.length === 0 && !steps.some(({ operation }) => operation === "retrieve" || operation === "tool"))
    lists = around.flatMap(({ output, span }) =>
      findProviderPassages(output).map((list) => ({ ...list, spanId: span.spanId })),
    );
  const passages = [...serverTools, ...lists].flatMap((list) => list.passages);
  const incomplete = [
    ...serverTools.filter(({ isRecorded }) => !isRecorded),
    ...lists.filter(({ lacksText }) => lacksText),
  ];
  return {
    passages: [...new Map(passages.map((passage) => [passage.text, passage])).values()],
    isRecorded: passages.length > 0 || lists.some(({ lacksText }) => !lacksText),
    isCitedOnly: lists.some(({ isCitedOnly }) => isCitedOnly),
    gaps: [...new Set(incomplete.map(({ spanId }) => spanId))].map((spanId) => ({
      kind: "chunk_text_missing",
      spanId,
    })),
  };
}
