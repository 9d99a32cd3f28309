import { isRecord } from "@/lib/assembly/conventions/values";
import { isVerdictReply, listModelCalls } from "../extraction/find-exchange";
import {
  getRunAnswer,
  getSiblingKey,
  hasOperation,
  listContainerRuns,
  listFlatRuns,
  listWrappedRuns,
  type QuestionRun,
} from "./runs";
import { isAncestorOrSelf } from "./span-tree";
import { extractPromptPassages } from "../extraction/split-context";
import { inferStepStage } from "../stage-names";
import { listAncestors, type Step } from "./steps";

// A turn's question comes from a user. A question that the pipeline made itself, as a rewrite or a sub-question,
// belongs to the turn that caused it.

/** The maximum number of nested steps with a question that may enclose the turns. */
const MAX_DEPTH = 4;

/** A shorter answer, such as "Yes.", occurs in prompts by chance. */
const MIN_QUOTE_LENGTH = 20;
const QUOTE_PREFIX_LENGTH = 60;

const getRunKey = ({ steps }: QuestionRun): string => getSiblingKey(steps[0]);

function joinReplies(calls: Step[]): string {
  return calls
    .map(({ reply, toolArguments }) => `${reply ?? ""}\n${JSON.stringify(toolArguments ?? "")}`.toLowerCase())
    .join("\n");
}

/**
 * Whether a step's prompt contains `answer`. An assistant message does not count, because it is chat
 * history.
 */
function isQuotedInPrompt({ messages = [] }: Step, answer: string): boolean {
  const answerPrefix = answer.slice(0, QUOTE_PREFIX_LENGTH);
  return (
    answerPrefix.length >= MIN_QUOTE_LENGTH &&
    messages.some(({ role, text }) => role !== "assistant" && text.includes(answerPrefix))
  );
}

const hasAnswerAsInput = (step: Step, run: QuestionRun): boolean => isQuotedInPrompt(step, getRunAnswer(run));

/**
 * Whether `calls`, which belong to no turn, quote the answer or generate the question of one of `turns`. Only such
 * calls can make `findTurns` merge turns that are far apart.
 */
export function refersToTurns(calls: Step[], turns: { question: string | null; answer: string | null }[]): boolean {
  if (calls.length === 0) return false;
  const replies = joinReplies(calls);
  return turns.some(
    ({ question, answer }) =>
      (question && replies.includes(question.toLowerCase())) ||
      calls.some((call) => isQuotedInPrompt(call, answer?.trim() ?? "")),
  );
}

/** Whether some run follows another without being derived from it, and `isEligible` holds for one of the two. */
function hasIndependentPair(
  runs: QuestionRun[],
  calls: Step[],
  isEligible: (run: QuestionRun) => boolean = () => true,
): boolean {
  return runs.slice(1).some((later, index) => {
    const earlier = runs[index]!;
    if (later.question.includes(earlier.question) || earlier.question.includes(later.question)) return false;
    if (!isEligible(earlier) && !isEligible(later)) return false;
    const isAnswerShown = ({ steps }: QuestionRun): boolean => steps.some((step) => hasAnswerAsInput(step, earlier));
    const callsBetween = calls.filter(
      (call) => earlier.steps[0].index <= call.index && call.index < later.steps[0].index,
    );
    return (
      !joinReplies(callsBetween).includes(later.question.toLowerCase()) &&
      // An answer that copies a chunk is in every prompt that has the chunk.
      (isAnswerShown(earlier) || !isAnswerShown(later)) &&
      ![earlier, later].some((run) => isVerdictReply(getRunAnswer(run)))
    );
  });
}

function hasEvidence(run: QuestionRun): boolean {
  if (hasOperation(run, "retrieve") || hasOperation(run, "tool")) return true;
  const passages = extractPromptPassages(listModelCalls(run.steps).at(-1)?.messages ?? [], run.question);
  return passages.some(({ text }) => !run.question.includes(text));
}

/** A library's own span around one model call has the prompt as its input, which need not be a user's question. */
function isPromptWrapper(run: QuestionRun): boolean {
  const [{ messages, input }] = run.steps;
  return (messages !== undefined || (isRecord(input) && "prompt" in input)) && !hasOperation(run, "tool");
}

/** The sibling runs of one name that have evidence of their own, if some two of those siblings are independent. */
function findRepeatedRuns(runs: QuestionRun[], steps: Step[]): QuestionRun[] {
  const calls = listModelCalls(steps);
  const hasRetrieval = steps.some(({ operation }) => operation === "retrieve");
  const isCandidate = (run: QuestionRun): boolean =>
    hasOperation(run, "model") &&
    !inferStepStage(run.steps[0]) &&
    (!isPromptWrapper(run) || (!hasRetrieval && hasEvidence(run)));
  const groups = [...Map.groupBy(runs.filter(isCandidate), getRunKey).values()];
  return groups
    .filter((group) => hasIndependentPair(group, calls, hasEvidence))
    .flatMap((group) => group.filter(hasEvidence));
}

function listOtherSteps(steps: Step[], runs: QuestionRun[]): Step[] {
  const taken = new Set(runs.flatMap((run) => run.steps));
  return steps.filter((step) => !taken.has(step));
}

/** The call after all `turns` that combines their answers, if there is one. */
function findSynthesis(turns: QuestionRun[], calls: Step[]): Step | undefined {
  const lastIndex = Math.max(...turns.map(({ steps }) => steps.at(-1)!.index));
  return calls.find(
    (call) => call.index > lastIndex && turns.filter((turn) => hasAnswerAsInput(call, turn)).length > 1,
  );
}

/** Whether `turns` are sub-questions that `wrapper` generated for its own question. */
function areSubquestions(turns: QuestionRun[], calls: Step[], wrapper: QuestionRun): boolean {
  const isToolOfWrapper = (step: Step): boolean =>
    step.operation === "tool" && isAncestorOrSelf(wrapper.steps[0], step);
  if (turns.some(({ steps }) => listAncestors(steps[0]).some(isToolOfWrapper))) return true;
  const questions = turns.map(({ question }) => question).filter((question) => question !== wrapper.question);
  const plans = joinReplies(listOtherSteps(calls, turns));
  const replies = new Set(calls.map(({ reply }) => reply?.trim()));
  const generated = questions.filter((question) => replies.has(question) || plans.includes(question.toLowerCase()));
  if (generated.length > 0 && generated.length * 2 >= questions.length) return true;
  const synthesis = questions.length === turns.length ? findSynthesis(turns, calls) : undefined;
  return synthesis?.messages?.some(({ text }) => text.includes(wrapper.question)) ?? false;
}

/** Adds the turns with no evidence, such as greetings and failures, which are known as siblings of the same name. */
function addSiblingTurns(turns: QuestionRun[], runs: QuestionRun[]): QuestionRun[] {
  const siblingKeys = new Set(turns.map(getRunKey));
  const takenSteps = new Set(turns.flatMap(({ steps }) => steps));
  const siblings = new Set(
    runs.filter((run) => siblingKeys.has(getRunKey(run)) && !run.steps.some((step) => takenSteps.has(step))),
  );
  const allTurns: QuestionRun[] = [];
  for (const run of [...turns, ...siblings].sort((a, b) => a.steps[0].index - b.steps[0].index)) {
    const previous = siblings.has(run) ? allTurns.at(-1) : undefined;
    const answer = previous ? getRunAnswer(previous) : "";
    const isAboutPrevious =
      run.question === previous?.question || (answer.length >= MIN_QUOTE_LENGTH && run.question.includes(answer));
    if (!isAboutPrevious) allTurns.push(run);
  }
  return allTurns;
}

/**
 * The turns of a chat, or the questions of a batch job, in depth-first order. Empty if `steps` work on one question,
 * however often they retry it. `wrapper` is the run whose inner steps they are.
 */
export function findTurns(steps: Step[], wrapper?: QuestionRun, depth = 0): QuestionRun[] {
  const calls = listModelCalls(steps);
  if (calls.length < 2 || depth > MAX_DEPTH) return [];
  const runs = listWrappedRuns(steps);
  const nestedTurns = new Map(runs.map((run) => [run, findTurns(run.steps.slice(1), run, depth + 1)]));
  const sessions = runs.filter((run) => nestedTurns.get(run)!.length > 0);
  const plainRuns = runs.filter((run) => nestedTurns.get(run)!.length === 0);
  const retrievalRuns = plainRuns.filter((run) => hasOperation(run, "retrieve") && hasOperation(run, "model"));
  const wrappedTurns = [...retrievalRuns, ...[...nestedTurns.values()].flat()];
  const isSession = new Set(wrappedTurns.map(({ question }) => question)).size > 1;

  const explicitTurns = [...new Set([...wrappedTurns, ...findRepeatedRuns(plainRuns, steps)])];
  const containers = listContainerRuns(listOtherSteps(steps, [...explicitTurns, ...sessions]));
  const inferredTurns = [...explicitTurns, ...findRepeatedRuns(containers, steps)];
  const flatTurns = listFlatRuns(listOtherSteps(steps, [...inferredTurns, ...sessions]));
  const turns = [...inferredTurns, ...flatTurns].sort((a, b) => a.steps[0].index - b.steps[0].index);
  if (turns.length === 0 || (wrapper && areSubquestions(turns, calls, wrapper))) return [];
  const allTurns = addSiblingTurns(turns, [...plainRuns, ...containers]);
  return isSession || (hasIndependentPair(allTurns, calls) && !findSynthesis(turns, calls)) ? allTurns : [];
}
