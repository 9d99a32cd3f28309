import type { DiagnosisRule } from "../diagnosis-context";
import { extractProse } from "../prose";

const FIX = "raise the limit on output tokens, or ask for shorter answers";
// A comma or a function word, which cannot end a sentence or a list item.
const INCOMPLETE_ENDING = /(?:\p{Ll},| (?:the|an?|and|or|of|to|with|your|their|its|because|which))$/u;
const SENTENCE_END = /[.!?]\W{0,3}(?:\s|$)|[。！？।؟]|\S\n/;
const FINAL_SENTENCE_END = /[.!?。！？।؟]\W{0,3}$/;

/** The message for each finish reason, other than the token limit, that ends a generation early. */
const EARLY_STOP_MESSAGES = new Map([
  ["content_filter", "The provider’s content filter cut the answer off; show a message in its place."],
  ["error", "The generation failed before the answer was complete; retry the call on failure."],
  [
    "interrupted",
    "The stream was closed before the answer was complete, as when a user leaves or a timeout fires; if that is common, reduce latency.",
  ],
]);

export const findTruncatedAnswer: DiagnosisRule = ({ answer: { finishReason, stages, tokens, error }, text }) => {
  const spanId = stages.findLast(({ kind }) => kind === "generate")?.spanId;
  const spanPointer = spanId ? { spanId } : {};
  const end = text.trimEnd().length;
  const pointer = { ...spanPointer, text: { start: text.lastIndexOf(" ", Math.max(0, end - 30)) + 1, end } };
  if (finishReason === "length") {
    const limit = `the token limit${tokens?.output ? ` (${tokens.output})` : ""}`;
    if (text) {
      const baseFinding = { basis: "proven", pointer, message: `The answer was cut off by ${limit}; ${FIX}.` } as const;
      // With no complete sentence, the truncation is an error. Otherwise it becomes the cause only if the user
      // complains.
      if (!SENTENCE_END.test(extractProse(text))) return [{ ...baseFinding, kind: "error.cut_off" }];
      return [
        { ...baseFinding, kind: "cut_off" },
        { ...baseFinding, kind: "error.cut_off", isWeak: true },
      ];
    }
    const message = `The model reached ${limit} before it wrote any answer; raise it, since reasoning counts towards it.`;
    return error ? [] : [{ kind: "error.cut_off", basis: "proven", pointer: spanPointer, message }];
  }
  const earlyStopMessage = EARLY_STOP_MESSAGES.get(finishReason ?? "");
  if (earlyStopMessage && !error?.cancelled) {
    const baseFinding = { basis: "proven", pointer: text ? pointer : spanPointer, message: earlyStopMessage } as const;
    // `findFailedStage` reports a failed span, and `findEmptyReply` a filter that left no text.
    if (!text && (error || finishReason === "content_filter")) return [];
    if (finishReason === "interrupted" && !text) return [{ ...baseFinding, kind: "undetermined.cancelled" }];
    // A caller may close the stream once it has read enough.
    if (finishReason === "interrupted" && FINAL_SENTENCE_END.test(extractProse(text).trimEnd()))
      return [
        { ...baseFinding, kind: "cut_off" },
        { ...baseFinding, kind: "error.cut_off", isWeak: true },
      ];
    return [{ ...baseFinding, kind: "error.cut_off" }];
  }
  if (finishReason !== null || end < 200 || !INCOMPLETE_ENDING.test(text.slice(end - 12, end))) return [];
  const message = `The answer stops in the middle of a sentence, as if at a token limit; ${FIX}.`;
  return [{ kind: "cut_off", basis: "suspected", pointer, message }];
};
