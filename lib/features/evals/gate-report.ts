import { CAUSES } from "@/lib/diagnosis/diagnosis";
import { formatPValue, type GateDecision } from "./gate";
import { formatMetric, getMetricLabel } from "@/lib/pipeline/views/eval-metrics";
import type { CaseChangeKind, CasePair } from "./pair-cases";
import type { MetricChange } from "./responses";

export const CHANGE_TITLES: Record<CaseChangeKind, string> = {
  broken: "Newly failing",
  unjudged: "Not judged",
  stillBroken: "Still failing",
  fixed: "Fixed",
  new: "New",
  passing: "Passed",
  skipped: "Skipped",
};

export const VERDICT_LABELS = { worse: "worse", better: "better", unclear: "not significant" };

/** The gate's decision as lines and cells of plain text, for the terminal and Markdown to lay out. */
export interface GateReport {
  headline: string;
  checkers: string;
  table: string[][];
  sections: { title: string; cases: { name: string; reason: string }[] }[];
}

export function formatCaseName({ shown: { caseId, question }, mustPass }: CasePair): string {
  return `${mustPass ? "(must pass) " : ""}${caseId ? `${caseId}: ` : ""}${question}`;
}

export function formatChange({ baseline, candidate }: MetricChange): string {
  const change = Math.round(1000 * (candidate - baseline)) / 1000;
  return `${change > 0 ? "+" : ""}${formatMetric(change)}`;
}

export function formatMetricVerdict({
  verdict,
  p,
  noiseFloor,
  baseline,
  candidate,
  isInconclusive,
}: MetricChange): string {
  if (verdict === null || p === null) return "not tested";
  if (formatMetric(baseline) === formatMetric(candidate) && verdict === "unclear") return "no change";
  const floor = noiseFloor === null ? "" : `, noise floor ${formatMetric(noiseFloor)}`;
  return `${isInconclusive ? "too few cases" : VERDICT_LABELS[verdict]} (${formatPValue(p)}${floor})`;
}

function formatCauseCounts(pairs: CasePair[]): string {
  const groups = Map.groupBy(pairs, ({ shown }) => shown.measured);
  const counts = CAUSES.flatMap((cause) => {
    const name = cause === "none" ? "other" : cause.replace("_", " ");
    return groups.has(cause) ? `${groups.get(cause)?.length} ${name}` : [];
  });
  return counts.join(", ");
}

export function buildGateReport({ headline, metrics, cases, checkers }: GateDecision, k: number): GateReport {
  const isFailing = ({ shown }: CasePair): boolean => shown.status === "failed";
  const sectionPairs: [string, CasePair[]][] = [
    [CHANGE_TITLES.unjudged, cases.unjudged],
    [CHANGE_TITLES.broken, cases.broken],
    ["Must-pass cases still failing", cases.stillBroken.filter(({ mustPass }) => mustPass)],
    ["New and failing", cases.new.filter(isFailing)],
    [CHANGE_TITLES.skipped, cases.skipped],
  ];
  return {
    headline,
    checkers: checkers.join(", "),
    table: [
      ["Metric", "Cases", "Baseline", "Candidate", "Change", "Verdict"],
      ...metrics.map((row) => [
        getMetricLabel(row.metric, k),
        String(row.cases),
        formatMetric(row.baseline),
        formatMetric(row.candidate),
        formatChange(row),
        formatMetricVerdict(row),
      ]),
    ],
    sections: sectionPairs
      .filter(([, pairs]) => pairs.length > 0)
      .map(([title, pairs]) => ({
        title: `${title}: ${pairs === cases.broken ? formatCauseCounts(pairs) : pairs.length}`,
        cases: pairs.map((pair) => ({ name: formatCaseName(pair), reason: pair.reason ?? "" })),
      })),
  };
}
