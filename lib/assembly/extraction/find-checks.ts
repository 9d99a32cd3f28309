import type { Chunk, AnswerSignal } from "../answer";
import { findPassagesInPrompt } from "./match-prompt";
import { isAncestorOrSelf } from "../tree/span-tree";
import { inferStepStage, findStageNamingStep } from "../stage-names";
import { extractStepAnswer } from "./step-texts";
import { isBefore, compareByEnd, type Step } from "../tree/steps";
import { extractVerdicts } from "./verdicts";

export interface PipelineChecks {
  signals: AnswerSignal[];
  stages: Map<Step, "grade" | "reflect">;
}

const listInputMessages = ({ messages, input }: Step): { role: "user"; text: string }[] =>
  messages?.map(({ text }) => ({ role: "user", text })) ?? [{ role: "user", text: JSON.stringify(input ?? "") }];

/**
 * Finds the self-checks of CRAG and Self-RAG pipelines. Regardless of its name, a step that returns a verdict is a
 * `grade` stage if its input has chunks, and a `reflect` stage if its input has the answer.
 */
export function findChecks(steps: Step[], call: Step | undefined, drafts: Step[], chunks: Chunk[]): PipelineChecks {
  const checks: PipelineChecks = { signals: [], stages: new Map() };
  const reply = call && extractStepAnswer(call);
  for (const step of steps.toSorted(compareByEnd)) {
    const { operation } = step;
    if (operation !== "model" && operation !== "evaluate" && operation !== "chain") continue;
    if (step.span.parentId === null || (call && isAncestorOrSelf(step, call))) continue;
    const stageFromName = inferStepStage(step);
    const isCheck = operation === "evaluate" || stageFromName === "grade" || stageFromName === "reflect";
    if (!isCheck && operation !== "model") continue;
    // The parent step of a model call, and the parser after it, repeat its verdict.
    const namedStep = findStageNamingStep(step) ?? step;
    if (operation !== "model" && [...checks.stages.keys()].some((other) => isAncestorOrSelf(step, other))) continue;
    const verdicts = extractVerdicts(step, namedStep.name);
    if (!verdicts[0]) continue;

    const input = listInputMessages(step);
    const isInInput = (text: string | undefined): boolean =>
      text !== undefined && findPassagesInPrompt(input, [{ id: "", text, score: null, metadata: {} }]).size > 0;
    const isAfterCall = call !== undefined && isBefore(call, step);
    const draft = drafts.findLast((other) => isBefore(other, step));
    const isDraftCheck =
      !isAfterCall &&
      draft !== undefined &&
      (stageFromName === "reflect" ||
        (stageFromName !== "grade" && operation === "evaluate") ||
        isInInput(extractStepAnswer(draft)));
    const gradedChunks = isAfterCall || isDraftCheck ? [] : [...findPassagesInPrompt(input, chunks)];
    if (!isCheck && !gradedChunks.length && !isDraftCheck && !(isAfterCall && isInInput(reply))) continue;

    const stage = isAfterCall || isDraftCheck || (!call && stageFromName === "reflect") ? "reflect" : "grade";
    checks.stages.set(step, stage);
    if (gradedChunks[0] && gradedChunks.length === 1) {
      const { value, passed } = verdicts[0];
      gradedChunks[0].grade = typeof value === "boolean" ? (passed ? "relevant" : "irrelevant") : String(value);
    } else if (!isDraftCheck) {
      const name = namedStep.operation === "model" && !stageFromName ? "verdict" : namedStep.name;
      for (const { key, value, passed } of verdicts)
        checks.signals.push({ name: key ?? name, value, passed, stage, spanId: step.span.spanId });
    }
  }
  return checks;
}
