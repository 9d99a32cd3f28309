import { clsx } from "clsx";
import type { ReactNode } from "react";
import { CauseLabel } from "@/components/evidence/causes";
import { Panel } from "@/components/ui/panel";
import { Table } from "@/components/ui/table";
import { CAUSES } from "@/lib/diagnosis/diagnosis";
import { formatChange, formatMetricVerdict, VERDICT_LABELS } from "@/lib/features/evals/gate-report";
import { formatMetric, getMetricLabel, METRICS } from "@/lib/pipeline/views/eval-metrics";
import type { EvalRun, RunView } from "@/lib/features/evals/runs";
import { extractMetrics, buildRouteMatrix } from "@/lib/pipeline/views/eval-summary";
import { formatNumber, truncateMiddle } from "@/lib/shared/text/format";

export function RunScores({ run, baseline, metrics }: RunView): ReactNode {
  const values = extractMetrics(run);
  const singleRunRows = METRICS.filter((metric) => values[metric] !== null).map((metric) => [
    getMetricLabel(metric, run.k),
    formatMetric(values[metric]),
  ]);
  const comparisonRows = metrics.map((row) => [
    getMetricLabel(row.metric, run.k),
    formatMetric(row.baseline),
    formatMetric(row.candidate),
    <span
      key="change"
      title={formatMetricVerdict(row)}
      className={clsx(
        row.verdict === "worse"
          ? "font-medium text-bad"
          : row.verdict === "better"
            ? "font-medium text-good"
            : row.isInconclusive
              ? "font-medium text-warn"
              : "text-muted",
      )}
    >
      {row.verdict && row.verdict !== "unclear" && `${VERDICT_LABELS[row.verdict]} `}
      {formatChange(row)}
    </span>,
  ]);
  const runs = baseline ? [baseline, run] : [run];
  const runHeaders = baseline ? ["Baseline", "This run"] : ["This run"];
  const causes = CAUSES.filter((cause) => runs.some((listedRun) => listedRun.causes[cause]));
  return (
    <>
      <Panel
        title="Scores"
        hint={
          comparisonRows.length > 0 &&
          "On the cases that both runs have. “Worse” and “better” mean a statistically significant change."
        }
      >
        {comparisonRows.length ? (
          <Table head={["Metric", ...runHeaders, "Change"]} rows={comparisonRows} />
        ) : (
          <Table head={["Metric", "This run"]} rows={singleRunRows} />
        )}
      </Panel>
      <Panel title="Causes">
        <Table
          head={["Cause", ...runHeaders]}
          rows={causes.map((cause) => [
            <CauseLabel key={cause} cause={cause} />,
            ...runs.map((listedRun) => formatNumber(listedRun.causes[cause])),
          ])}
        />
      </Panel>
    </>
  );
}

export function RouteMatrixPanel({ run }: { run: EvalRun }): ReactNode {
  const { taken, rows } = buildRouteMatrix(run);
  if (rows.length === 0) return null;
  const cells = rows.map(({ expected, counts }) => [
    truncateMiddle(expected, 20),
    ...counts.map((count, index) => (
      <span
        key={index}
        className={count === 0 ? "text-muted" : taken[index] === expected ? "font-medium" : "font-medium text-bad"}
      >
        {count}
      </span>
    )),
  ]);
  return (
    <Panel title="Routes" hint="Rows are expected routes, and columns are actual routes.">
      <Table head={["Expected", ...taken.map((route) => truncateMiddle(route, 14))]} rows={cells} />
    </Panel>
  );
}
