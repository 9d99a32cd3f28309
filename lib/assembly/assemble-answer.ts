import { readCustomAttributes } from "./conventions/custom-attributes";
import type { Answer, Provenance, StageKind } from "./answer";
import { EVAL_ENVIRONMENT, isEvalTrace } from "./eval-trace";
import { findChunks } from "./extraction/find-chunks";
import { findError } from "./extraction/find-error";
import { findExchange, listModelCalls, getRawReply } from "./extraction/find-exchange";
import { findExternalContent } from "./extraction/find-external-content";
import { findLabels, parseLabelValue } from "./extraction/find-labels";
import { findQuestion } from "./extraction/find-question";
import { findRouter } from "./extraction/find-router";
import { areToolResultsRecorded, hasSearchTool, listToolResults } from "./extraction/find-tools";
import { normalizeFinishReason } from "./extraction/finish-reason";
import { listUsage } from "./extraction/list-usage";
import { isDerivedFromPrompt, removePassages } from "./extraction/match-prompt";
import { findProviderContext } from "./extraction/provider-context";
import { listServerToolResults } from "./extraction/server-tools";
import { compareValues, isAncestorOrSelf } from "./tree/span-tree";
import { inferStepStage } from "./stage-names";
import { extractStepAnswer, isEmptyReply } from "./extraction/step-texts";
import { isBefore, type Step } from "./tree/steps";
import { extractVerdicts } from "./extraction/verdicts";

const toProvenance = (isInferred: boolean): Provenance => (isInferred ? "inferred" : "declared");

/** The stage of a step that lists no chunks. */
function inferStageKind(
  step: Step,
  call: Step | undefined,
  firstStep: Step | undefined,
  query: string | null,
): StageKind | undefined {
  if (step === call) return "generate";
  if (step.operation === "retrieve" || step.operation === "rerank") return step.operation;
  if (step.span.parentId === null) return undefined;
  // A step with a search-like name is not a retrieval unless it lists chunks.
  const stageFromName = inferStepStage(step) === "retrieve" ? undefined : inferStepStage(step);
  if (step.operation === "tool") return stageFromName === "route" ? stageFromName : "tool";
  if (step.operation !== "model" && step.operation !== "evaluate" && !stageFromName) return undefined;
  // A step named as a router that runs after a search is only a conditional edge of a graph. Steps after the answering
  // call are checks, or auxiliary calls such as title generation.
  if (stageFromName === "route" && firstStep && isBefore(firstStep, step)) return undefined;
  if (call && isBefore(call, step)) return stageFromName || step.operation === "evaluate" ? "reflect" : undefined;
  if (query !== null && (extractStepAnswer(step) === query || step.reply?.split("\n").includes(query)))
    return "rewrite";
  return stageFromName ?? (step.operation === "model" ? "generate" : "reflect");
}

/** Returns undefined if `steps` contain no answer. */
export function assembleAnswer(steps: Step[], complete: boolean): Omit<Answer, "id"> | undefined {
  const exchange = findExchange(steps, complete);
  const { call, enclosingSteps, answer } = exchange;
  const calls = listModelCalls(steps);
  const drafts = calls.filter(
    (other) =>
      call &&
      isBefore(other, call) &&
      other.reply &&
      other.reply.length > 40 &&
      !inferStepStage(other) &&
      !extractVerdicts(other, "").length,
  );
  const serverTools = listServerToolResults(steps, call);
  const provider = findProviderContext(steps, exchange, serverTools);
  const customFields = readCustomAttributes(steps.map((step) => step.span));
  const { chunks, dropped, gaps, recorded, isInferred, roles, checks } = findChunks(
    steps,
    exchange,
    drafts,
    provider,
    customFields.expected.chunks,
  );
  const searches = steps.filter((step) => step.operation === "retrieve" || roles.get(step) === "retrieve");
  const {
    isInferred: isQuestionInferred,
    question,
    query,
    history,
  } = findQuestion(steps, exchange, [...chunks, ...dropped], searches);

  const firstSearch = searches[0];
  const anchor = call ?? enclosingSteps[0] ?? firstSearch;
  // Excludes indexing traces, which also have input and output, but embed texts and neither retrieve nor generate.
  const isTextOnlyAnswer =
    question && (answer ?? steps.some(({ span }) => span.failed)) && !steps.some((step) => step.operation === "embed");
  if (!anchor || !(call ?? firstSearch ?? isTextOnlyAnswer)) return undefined;

  const prompt = call?.messages ?? [];
  const isEmpty = answer === undefined && call !== undefined && isEmptyReply(call);
  const endsWithToolCall = answer === undefined && call?.toolArguments !== undefined;
  const isAborted = answer === undefined && enclosingSteps.some((step) => step.finishReason === "interrupted");
  const finishReason = isAborted
    ? "interrupted"
    : endsWithToolCall
      ? "tool_calls"
      : normalizeFinishReason(call?.finishReason);
  const externalGaps = findExternalContent(steps, call, { answer: answer ?? null, chunks });
  gaps.push(...externalGaps);
  // A failure that came before the answering call does not explain why its reply is missing.
  if (
    call &&
    answer === undefined &&
    !isEmpty &&
    !endsWithToolCall &&
    finishReason !== "interrupted" &&
    finishReason !== "error" &&
    !externalGaps.some(({ spanId }) => spanId === call.span.spanId) &&
    !steps.some((step) => step.span.failed && !isBefore(step, call))
  )
    gaps.push({ kind: "content_missing", spanId: call.span.spanId });
  gaps.push(...provider.gaps);
  const systemPrompt = prompt.flatMap(({ role, text }) => (role === "system" ? text : [])).join("\n\n");
  const labels = findLabels(steps, anchor);
  const router = findRouter(steps, firstSearch ?? call);
  const tools = steps.filter(
    (step) =>
      step.operation === "tool" &&
      !searches.some((search) => roles.has(search) && isAncestorOrSelf(step, search)) &&
      !roles.has(step) &&
      step !== router?.step,
  );
  const isSkipped = (): boolean => {
    if (!complete || firstSearch || provider.gaps.length > 0) return false;
    const hasUsedTools = tools.length + serverTools.length > 0;
    if (!(hasUsedTools ? areToolResultsRecorded(tools, prompt) : (router ?? (call && hasSearchTool(call)))))
      return false;
    const contextMessages = prompt.filter(({ role, text }) => role !== "tool" && text !== question);
    return !isDerivedFromPrompt(answer ?? "", contextMessages);
  };
  const retrieval = recorded ? "recorded" : isSkipped() ? "skipped" : "unrecorded";
  const timedSpans = steps.filter(({ span }) => span.start > 0n).map(({ span }) => span);
  const start = timedSpans.reduce((min, span) => (span.start < min ? span.start : min), timedSpans[0]?.start ?? 0n);
  const end = timedSpans.reduce((max, span) => (span.end > max ? span.end : max), start);

  return {
    traceId: anchor.span.traceId,
    project: (enclosingSteps[0] ?? anchor).project,
    startedAt: Number(start / 1000n),
    durationMs: Number(end - start) / 1e6,
    complete,
    question,
    query,
    history: customFields.history ?? history,
    answer: answer ?? (isEmpty ? "" : null),
    reply: answer === undefined ? null : getRawReply(answer, call, calls),
    retrieval,
    chunks,
    dropped,
    toolResults: listToolResults([...tools, ...serverTools.filter(({ passages }) => passages.length === 0)]),
    prompt,
    instructions: customFields.instructions ?? (removePassages(systemPrompt, [...chunks, ...dropped]).trim() || null),
    route: labels.route ?? router?.route ?? null,
    promptVersion: labels.promptVersion ?? null,
    model: parseLabelValue(call?.model) ?? null,
    release: labels.release ?? null,
    environment: isEvalTrace(anchor.span.traceId) ? EVAL_ENVIRONMENT : (labels.environment ?? null),
    sessionId: labels.sessionId ?? null,
    userId: labels.userId ?? null,
    tokens: call?.inputTokens === undefined ? null : { input: call.inputTokens, output: call.outputTokens ?? 0 },
    usage: listUsage(steps, calls),
    provenance: {
      question: toProvenance(isQuestionInferred),
      answer: toProvenance(exchange.isInferred),
      chunks: toProvenance(isInferred),
      route: toProvenance(labels.route === undefined && router !== undefined),
    },
    error: findError(steps, call, { retrieval, chunks, dropped }),
    gaps,
    stages: steps
      .toSorted((a, b) => compareValues(a.span.start, b.span.start))
      .flatMap((step) => {
        const kind =
          step === router?.step
            ? "route"
            : (roles.get(step) ?? checks.stages.get(step) ?? inferStageKind(step, call, firstSearch ?? call, query));
        return kind
          ? {
              spanId: step.span.spanId,
              kind,
              durationMs: Math.max(0, Number(step.span.end - step.span.start) / 1e6),
              tokens:
                step.inputTokens === undefined ? null : { input: step.inputTokens, output: step.outputTokens ?? 0 },
            }
          : [];
      }),
    signals: checks.signals,
    finishReason,
    expected: customFields.expected,
    metadata: customFields.metadata ?? enclosingSteps[0]?.labels ?? {},
  };
}
