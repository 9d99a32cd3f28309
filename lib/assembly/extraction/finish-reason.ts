import type { Step } from "../tree/steps";

/** The providers' values for each reason that the GenAI conventions name. */
const ALIASES: [RegExp, string][] = [
  [/^(?:max_(?:output_)?tokens|model_length|model_context_window_exceeded)$/, "length"],
  [
    /^(?:content.filter(?:ed)?|safety|recitation|blocklist|prohibited_content|spii|guardrail_intervened|refusal)$/,
    "content_filter",
  ],
  [/^(?:abort(?:ed)?|cancell?ed)$/, "interrupted"],
  [/^failed$/, "error"],
];

export function normalizeFinishReason(finishReason: string | undefined): string | null {
  const name = finishReason?.toLowerCase();
  return name === undefined ? null : (ALIASES.find(([pattern]) => pattern.test(name))?.[1] ?? name);
}

/**
 * On abort, the AI SDK ends a stream's spans with no status and no response attribute. A call that finishes has a
 * finish reason or token counts even when content is not recorded.
 */
export function isAbortedStream({ span, parent, operation, finishReason, reply, outputTokens }: Step): boolean {
  if (span.failed || (finishReason ?? reply ?? outputTokens) !== undefined) return false;
  const operationId = span.attributes["ai.operationId"];
  return typeof operationId === "string"
    ? operationId.startsWith("ai.stream")
    : operation === "model" && parent?.span.attributes["gen_ai.operation.name"] === "agent_step";
}
