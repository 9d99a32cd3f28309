import { EVAL_ENVIRONMENT } from "@/lib/assembly/eval-trace";
import { sumAnswers } from "./rates";

/** The first is the default: production by name, then the busiest, and eval runs last. */
export function rankEnvironments(counts: { environment: string; answers: number }[]): string[] {
  const getRank = (name: string): number => (name === EVAL_ENVIRONMENT ? 2 : /^(?:prod|live$)/i.test(name) ? 0 : 1);
  return [...Map.groupBy(counts, ({ environment }) => environment)]
    .sort(([a, countsA], [b, countsB]) => getRank(a) - getRank(b) || sumAnswers(countsB) - sumAnswers(countsA))
    .map(([name]) => name);
}
