import { isAncestorOrSelf } from "../tree/span-tree";
import { extractPromptPassages } from "./split-context";
import { inferStepStage } from "../stage-names";
import { extractStepAnswer } from "./step-texts";
import { listAncestors, isBefore, compareByEnd, type Step } from "../tree/steps";
import { extractVerdicts } from "./verdicts";

/** The steps that contain the question and the answer. */
export interface AnswerExchange {
  /** The model call that wrote the answer, or failed to. */
  call: Step | undefined;
  /** The application steps that enclose the retrieval or the call, outermost first. */
  enclosingSteps: Step[];
  answer: string | undefined;
  /** True when no step reports the answer, and several model calls could have written it. */
  isInferred: boolean;
}

/** Whether `reply` is typical of a router, a judge or a follow-up generator: one word, JSON, or a list of questions. */
export function isVerdictReply(reply: string): boolean {
  const lines = reply.trim().split(/\n+/);
  return (
    /^\W*[a-z_-]+\W*$/i.test(reply) ||
    /^\s*(?:```json\s*)?(?:\{|\[\s*["{])/.test(reply) ||
    (lines.length > 1 && lines.every((line) => line.endsWith("?")))
  );
}

/** The innermost model steps, in order of completion. An enclosing model step only repeats its child. */
export function listModelCalls(steps: Step[]): Step[] {
  const models = steps.filter((step) => step.operation === "model");
  return models
    .filter((model, i) => !models[i + 1] || !isAncestorOrSelf(model, models[i + 1] ?? model))
    .sort(compareByEnd);
}

/** Whether the call's prompt contains context: a listed chunk, a tool result, or delimited passages. */
function hasContextInPrompt({ messages = [] }: Step, chunkTexts: string[]): boolean {
  if (messages.at(-1)?.role === "tool") return true;
  if (!chunkTexts.length) return extractPromptPassages(messages, undefined).length > 0;
  return messages.some((message) => chunkTexts.some((text) => message.text.includes(text)));
}

/**
 * Whether `call` judges or titles the reply of `earlier`. A judge has that reply in its prompt and returns less text; a
 * title is a short phrase with no sentence terminator.
 */
function isCommentaryOn(call: Step, earlier: Step): boolean {
  const [reply = "", answer = ""] = [extractStepAnswer(call)?.trim(), extractStepAnswer(earlier)?.trim()];
  if (answer.length < 20 || (/^[^.\n]*\?$/.test(answer) && call.messages?.some(({ text }) => text.includes(answer))))
    return false;
  const hasAnswerInPrompt = call.messages?.some(({ role, text }) => role !== "assistant" && text.includes(answer));
  if (hasAnswerInPrompt && (reply.length * 2 < answer.length || extractVerdicts(call, "").length > 0)) return true;
  return /^[^.!?。\n]{1,60}$/.test(reply) && /[.!。]/.test(answer) && reply.length < answer.length;
}

/**
 * Selects the answering call without matching replies to the output: the last call that is not a router, judge or other
 * auxiliary call.
 */
function selectLikeliestCall(calls: Step[], retrievals: Step[], complete: boolean): Step | undefined {
  const callsAfterRetrieval = calls.filter((call) => !retrievals[0] || !isBefore(call, retrievals[0]));
  const unclassifiedCalls = callsAfterRetrieval.filter((call) => !inferStepStage(call));
  const hasProseReply = (call: Step): boolean =>
    !isVerdictReply(extractStepAnswer(call) ?? (call.toolArguments ? "{" : ""));
  const chunkTexts = retrievals.flatMap(({ documents = [] }) => documents.map(({ text }) => text).filter(Boolean));
  // Until the root span arrives, a single verdict is more likely from a router, with the answer still being generated.
  const fallback = complete ? (unclassifiedCalls.at(-1) ?? callsAfterRetrieval.findLast(hasProseReply)) : undefined;
  // A call that has the context is not treated as the judge of one that lacks it, such as a chat summary.
  const isJudgeOf = (call: Step, other: Step): boolean =>
    isCommentaryOn(call, other) &&
    (hasContextInPrompt(other, chunkTexts) || !other.messages || !hasContextInPrompt(call, chunkTexts));
  const proseCalls = unclassifiedCalls
    .filter(hasProseReply)
    .filter((call, i, all) => !all.slice(Math.max(0, i - 4), i).some((other) => isJudgeOf(call, other)));
  if (proseCalls.length < 2) return proseCalls[0] ?? fallback;
  return proseCalls.findLast((call) => hasContextInPrompt(call, chunkTexts)) ?? proseCalls.at(-1);
}

function isAnswerSource(call: Step, answer: string): boolean {
  const reply = extractStepAnswer(call)?.trim() ?? "";
  return reply.includes(answer) || (reply.length * 2 > answer.length && answer.includes(reply));
}

/** The model's raw reply. Null if it equals `answer`, or if several calls each generated a part of `answer`. */
export function getRawReply(answer: string, call: Step | undefined, calls: Step[]): string | null {
  const reply = call?.reply?.trim() ?? (call?.toolArguments === undefined ? "" : JSON.stringify(call.toolArguments));
  if (!reply || reply === answer.trim()) return null;
  const isPartialSource = (other: Step): boolean =>
    other !== call && /\s/.test(other.reply ?? "") && answer.includes(other.reply!.trim());
  return calls.some(isPartialSource) ? null : reply;
}

export function findExchange(steps: Step[], complete: boolean): AnswerExchange {
  const calls = listModelCalls(steps);
  const retrievals = steps.filter((step) => step.operation === "retrieve").sort(compareByEnd);
  const candidateCall = selectLikeliestCall(calls, retrievals, complete);
  const anchor = candidateCall ?? retrievals.at(-1) ?? calls.at(-1);
  const chainSteps = new Set(steps.filter((step) => step.operation === "chain"));
  const chainAncestors = anchor ? listAncestors(anchor).filter((step) => chainSteps.has(step)) : [];
  // If an intermediate span is missing, the root is not an ancestor of `anchor`.
  const root = steps.find((step) => chainSteps.has(step) && (anchor ? step.span.parentId === null : true));
  const enclosingSteps = root && !chainAncestors.includes(root) ? [root, ...chainAncestors] : chainAncestors;

  const configuredStep = steps.find((step) => step.named?.answer);
  const outputStep =
    configuredStep ?? enclosingSteps.find((step) => step.span.failed || extractStepAnswer(step) !== undefined);
  let answer = outputStep && extractStepAnswer(outputStep);
  if (!configuredStep && !candidateCall && outputStep && outputStep.span.parentId !== null) {
    // An inner step that only joins the chunks or selects a route also has text output, which is not the answer.
    const firstChunk = retrievals[0]?.documents?.[0]?.text;
    if (inferStepStage(outputStep) || (firstChunk && answer?.includes(firstChunk)) || (!complete && !retrievals.length))
      answer = undefined;
  }
  const text = answer?.trim();
  const matchingCalls = text ? calls.filter((call) => isAnswerSource(call, text)) : [];
  // A handler may return a status or a truncated object, and stream the answer separately.
  const isStatus = !matchingCalls.length && /^(?:ok|done|success|completed?|null|none|<.*>)$/i.test(text ?? "");
  if (!configuredStep && candidateCall?.reply && (isStatus || /^\[?\{\s*["']/.test(text ?? ""))) answer = undefined;
  const call = matchingCalls.find((match) => match === candidateCall) ?? matchingCalls.at(-1) ?? candidateCall;
  const isReported = answer !== undefined;
  if (!outputStep?.span.failed && !call?.span.failed) answer ??= call && extractStepAnswer(call);
  const isRival = (other: Step): boolean =>
    other !== call &&
    !inferStepStage(other) &&
    other.reply !== undefined &&
    !isVerdictReply(other.reply) &&
    other.reply !== call?.reply;
  return { call, enclosingSteps, answer, isInferred: answer !== undefined && !isReported && calls.some(isRival) };
}
