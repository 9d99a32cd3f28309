import { CAUSES } from "@/lib/diagnosis/diagnosis";
import { SCORE_NAMES } from "@/lib/diagnosis/scores";
import { formatMetric, getMetricLabel } from "@/lib/pipeline/views/eval-metrics";
import { isJudged, type EvalResult } from "@/lib/pipeline/views/eval-result";
import { buildRouteMatrix, type EvalSummary } from "@/lib/pipeline/views/eval-summary";
import { RETRIEVAL_METRICS } from "@/lib/shared/stats/retrieval";
import { toPrintableLine } from "@/lib/shared/text/printable";
import { formatColumns } from "./format-columns";

const MAX_EXAMPLES = 5;

type ReportColumn = [title: string, cell: (summary: EvalSummary) => string | number];

const formatReleaseName = ({ release }: EvalSummary): string => toPrintableLine(release ?? "no release", 40);

function formatTable(title: string, summaries: EvalSummary[], reportColumns: ReportColumn[]): string[] {
  const rows = summaries.map((summary) => [
    formatReleaseName(summary),
    ...reportColumns.map(([, cell]) => String(cell(summary))),
  ]);
  return rows.length ? [formatColumns([[title, ...reportColumns.map(([name]) => name)], ...rows])] : [];
}

function formatRouteMatrix(summary: EvalSummary): string[] {
  const { taken, rows } = buildRouteMatrix(summary);
  if (rows.length === 0) return [];
  const cells = rows.map(({ expected, counts }) => [`| ${toPrintableLine(expected, 24)}`, ...counts.map(String)]);
  const matrix = formatColumns([
    ["| expected \\ taken", ...taken.map((route) => toPrintableLine(route, 24))],
    ...cells,
  ]);
  return [`Routing accuracy of ${formatReleaseName(summary)}: ${formatMetric(summary.routing.accuracy)}\n${matrix}`];
}

/** The leading dash stops a CI runner from parsing the start of a user's text as a workflow command. */
export function formatCaseLines(name: string, reason: string): string {
  return `- ${toPrintableLine(name, 160)}\n  > ${toPrintableLine(reason, 400)}`
    .replaceAll("##[", "## [")
    .replaceAll("##vso[", "## vso[");
}

function formatExamples(title: string, results: EvalResult[]): string[] {
  const lines = results
    .slice(0, MAX_EXAMPLES)
    .map(({ caseId, question, reason }) => formatCaseLines(caseId ? `${caseId}: ${question}` : question, reason ?? ""));
  const truncationNote = results.length > MAX_EXAMPLES ? ` (first ${MAX_EXAMPLES} of ${results.length})` : "";
  return lines.length ? [[`${title}${truncationNote}`, ...lines].join("\n")] : [];
}

export function formatEvalReport(summaries: EvalSummary[], results: EvalResult[], k: number): string {
  const causes = CAUSES.filter((cause) => summaries.some((summary) => summary.causes[cause]));
  return [
    ...formatTable(
      "Retrieval",
      summaries.filter(({ retrieval }) => retrieval.rows),
      [
        ["Rows with gold chunks", ({ retrieval }) => retrieval.rows],
        ...RETRIEVAL_METRICS.map((name): ReportColumn => [
          getMetricLabel(name, k),
          ({ retrieval }) => formatMetric(retrieval[name]),
        ]),
      ],
    ),
    ...formatTable(
      "Answers",
      summaries.filter(({ answers }) => answers.rows),
      [
        ["Rows", ({ answers }) => answers.rows],
        ...SCORE_NAMES.map((name): ReportColumn => [
          getMetricLabel(name, k),
          ({ answers }) => formatMetric(answers[name]),
        ]),
      ],
    ),
    ...formatTable(
      "Refusals",
      summaries.filter(({ refusals }) => refusals.expected + refusals.needless),
      [
        ["Correct", ({ refusals }) => `${refusals.right} of ${refusals.expected}`],
        ["Unnecessary", ({ refusals }) => `${refusals.needless} of ${refusals.answerable}`],
      ],
    ),
    ...summaries.flatMap(formatRouteMatrix),
    ...formatTable(
      "Causes",
      summaries,
      causes.map((cause): ReportColumn => [cause.replace("_", " "), (summary) => summary.causes[cause]]),
    ),
    ...formatTable("Cases", summaries, [
      ["Passed", ({ cases }) => cases.passed],
      ["Failed", ({ cases }) => cases.failed],
      ["Not judged", ({ cases }) => cases.unjudged],
      ["Pass rate", ({ cases }) => formatMetric(cases.passRate)],
    ]),
    ...formatExamples(
      "Failed",
      results.filter(({ status }) => status === "failed"),
    ),
    ...formatExamples(
      "Not judged",
      results.filter((result) => !isJudged(result)),
    ),
    `Diagnosed by: ${[...new Set(summaries.flatMap(({ checkers }) => checkers))].join(", ")}.`,
  ].join("\n\n");
}
