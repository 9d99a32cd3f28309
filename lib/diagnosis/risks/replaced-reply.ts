import type { DiagnosisFacts, DiagnosisRule } from "../diagnosis-context";
import { classifySpans } from "../lexical/classify-spans";
import { quoteText } from "../wording";

/** Whether the user got a refusal, though the model had written an answer. */
export function isReplacedReply({ refusal, text, answer: { reply } }: DiagnosisFacts): boolean {
  if (!refusal || !reply || reply.includes(text.slice(refusal.start, refusal.end))) return false;
  const types = classifySpans(reply).map(({ type }) => type);
  return types.includes("claim") && !types.includes("refusal") && !types.includes("declined");
}

export const findReplacedReply: DiagnosisRule = (context) => {
  if (!isReplacedReply(context)) return [];
  const message = `The model wrote ${quoteText(context.answer.reply ?? "", 70)}, and the application showed a refusal in its place; check the guardrail or filter that did so.`;
  return [{ kind: "replaced_reply", basis: "proven", pointer: {}, message }];
};
