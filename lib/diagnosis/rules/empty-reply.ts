import type { DiagnosisRule } from "../diagnosis-context";

/** The trace holds the model's reply, and it is empty. `findTruncatedAnswer` reports a generation that ended early. */
export const findEmptyReply: DiagnosisRule = ({ answer: { answer, error, finishReason, stages } }) => {
  if (answer !== "" || error || ["length", "interrupted", "error"].includes(finishReason ?? "")) return [];
  const pointer = { spanId: stages.findLast(({ kind }) => kind === "generate")?.spanId };
  const message =
    finishReason === "content_filter"
      ? "The provider’s content filter stopped the reply, so the user got no answer; show a message in its place."
      : "The model’s reply was empty, so the user got no answer; retry the call when the reply is empty.";
  return [{ kind: "error.empty_reply", basis: "suspected", pointer, message }];
};
