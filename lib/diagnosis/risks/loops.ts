import type { DiagnosisRule } from "../diagnosis-context";
import { quoteText } from "../wording";

/** Consecutive searches count as one round, so that a hybrid or multi-query search is not reported as a loop. */
export const findRetrievalThrash: DiagnosisRule = ({ answer: { stages }, refusal, badClaims }) => {
  const steps = stages.filter(({ kind }) => kind !== "tool" && kind !== "rerank");
  const rounds = steps.filter(({ kind }, i) => kind === "retrieve" && steps[i - 1]?.kind !== "retrieve");
  const hasFailed = refusal !== null || badClaims.length > 0;
  if (rounds.length < (hasFailed ? 3 : 5)) return [];
  return [
    {
      kind: "retrieval_thrash",
      basis: "suspected",
      message: `The pipeline searched in ${rounds.length} rounds${hasFailed ? " and still had no sound answer" : ""}; cap the retries, and stop once a search finds nothing new.`,
      pointer: { spanId: rounds.at(-1)!.spanId },
    },
  ];
};

const TOOL_CALL_THRESHOLD = 15;
const REPEATED_RESULT_THRESHOLD = 4;

export const findToolStorm: DiagnosisRule = ({ answer: { stages, toolResults } }) => {
  const calls = stages.filter(({ kind }) => kind === "tool");
  const resultCounts = new Map<string, number>();
  const repeatedResult = toolResults.find(({ name, text }) => {
    const key = `${name}\n${text}`;
    return resultCounts.set(key, (resultCounts.get(key) ?? 0) + 1).get(key) === REPEATED_RESULT_THRESHOLD;
  });
  if (!repeatedResult && calls.length < TOOL_CALL_THRESHOLD) return [];
  const description = repeatedResult
    ? `The tool ${quoteText(repeatedResult.name, 40)} gave the same result ${resultCounts.get(`${repeatedResult.name}\n${repeatedResult.text}`)} times`
    : `The model called tools ${calls.length} times for one answer`;
  return [
    {
      kind: "tool_storm",
      basis: "suspected",
      message: `${description}; cap the calls in a turn, and tell the model when it repeats one.`,
      pointer: calls[0] ? { spanId: calls.at(-1)!.spanId } : {},
    },
  ];
};
