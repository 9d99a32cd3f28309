import type { DiagnosisRule } from "../diagnosis-context";

/** The messages that LangChain and LangGraph return instead of a model reply when a step limit is reached. */
const STEP_LIMIT_REPLY =
  /^(?:(?:model|tool) call limits? (?:exceeded|reached)|agent stopped due to|sorry, need more steps)/i;
const STEP_LIMIT_MESSAGE =
  "The run ended after a tool’s result, so the user got no answer; raise the agent’s step limit, or force an answer on the last step.";
const PENDING_TOOL_CALL_MESSAGE =
  "The run stopped at a tool call, as when it waits for approval, so there is no answer to check yet.";

/** An agent's last reply was only a tool call. */
export const findStopAtToolCall: DiagnosisRule = ({ answer: { error, finishReason, stages }, text }) => {
  if (error || !(text ? STEP_LIMIT_REPLY.test(text) : finishReason === "tool_calls")) return [];
  const baseFinding = {
    basis: "suspected",
    pointer: { spanId: stages.findLast(({ kind }) => kind === "generate")?.spanId },
  } as const;
  return !text && stages.at(-1)?.kind === "generate"
    ? [{ ...baseFinding, kind: "undetermined.waiting", message: PENDING_TOOL_CALL_MESSAGE }]
    : [{ ...baseFinding, kind: "error.step_limit", message: STEP_LIMIT_MESSAGE }];
};
