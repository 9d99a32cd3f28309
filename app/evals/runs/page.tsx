import { ChevronRight, FlaskConical } from "lucide-react";
import type { Metadata } from "next";
import type { ReactNode } from "react";
import { CauseIcon, CAUSE_DISPLAY } from "@/components/evidence/causes";
import { EmptyState } from "@/components/ui/empty-state";
import { toShellSafeName } from "@/components/setup/to-shell-safe-name";
import { formatNumber, formatTime, truncateMiddle } from "@/lib/shared/text/format";
import { Link } from "@/components/ui/link";
import { getServerUrl } from "@/components/setup/get-server-url";
import { Scroller } from "@/components/ui/scroller";
import { CodeBlock } from "@/components/setup/code-block";
import type { SearchParamsProps } from "@/components/shell/workspace";
import { CAUSES, isFailure } from "@/lib/diagnosis/diagnosis";
import { formatMetric } from "@/lib/pipeline/views/eval-metrics";
import { listRuns, runsQuerySchema, type EvalRun } from "@/lib/features/evals/runs";
import { buildHref } from "@/lib/shared/text/build-href";
import { formatLabelValue } from "@/lib/shared/text/labels";
import { EvalsShell } from "../evals-shell";
import { readQuery } from "../read-query";

export const metadata: Metadata = { title: "Runs" };

const COLUMNS: Record<string, (run: EvalRun) => string> = {
  Passed: ({ cases }) => formatNumber(cases.passed),
  Failed: ({ cases }) => formatNumber(cases.failed),
  "Not judged": ({ cases }) => formatNumber(cases.unjudged),
  "Pass rate": ({ cases }) => formatMetric(cases.passRate),
  Recall: ({ retrieval }) => formatMetric(retrieval.recall),
  MRR: ({ retrieval }) => formatMetric(retrieval.mrr),
  Faithfulness: ({ answers }) => formatMetric(answers.faithfulness),
};

function RunRow({ run, project }: { run: EvalRun; project: string }): ReactNode {
  return (
    <tr className="relative hover:bg-subtle/70">
      <th scope="row" className="font-medium">
        <Link href={buildHref(`/evals/runs/${run.id}`, { project })} className="after:absolute after:inset-0">
          {truncateMiddle(formatLabelValue(run.release), 32)}
        </Link>
      </th>
      <td className="text-muted max-sm:hidden">{formatTime(run.time)}</td>
      {Object.entries(COLUMNS).map(([title, formatCell]) => (
        <td key={title} className="text-right tabular-nums">
          {formatCell(run)}
        </td>
      ))}
      <td>
        <div className="flex gap-3 pl-4 tabular-nums">
          {CAUSES.filter((cause) => isFailure(cause) && run.causes[cause]).map((cause) => (
            <span key={cause} title={CAUSE_DISPLAY[cause].label} className="relative flex items-center gap-1">
              <CauseIcon cause={cause} /> {formatNumber(run.causes[cause])}
              <span className="sr-only">{CAUSE_DISPLAY[cause].label}</span>
            </span>
          ))}
        </div>
      </td>
    </tr>
  );
}

export default async function RunsPage(props: SearchParamsProps): Promise<ReactNode> {
  const query = await readQuery(runsQuerySchema, props);
  const { project } = query;
  const { items, nextCursor } = await listRuns(query);
  return (
    <EvalsShell project={project} tab="Runs">
      {items.length === 0 ? (
        <EmptyState icon={FlaskConical} title="No runs yet">
          Export your cases and run them through your pipeline. Results appear here, separate from live traffic.
          <div className="mt-4 grid grid-cols-1">
            <CodeBlock
              label="Run the cases"
              code={[
                "ragcause eval golden.jsonl",
                "--target YOUR_PIPELINE_URL",
                `--url ${await getServerUrl()}`,
                `--project ${toShellSafeName(project) ?? "NAME"}`,
              ].join(" \\\n  ")}
            />
          </div>
        </EmptyState>
      ) : (
        <Scroller label="Runs">
          <table className="data-table whitespace-nowrap">
            <thead>
              <tr>
                <th scope="col">Release</th>
                <th scope="col" className="max-sm:hidden">
                  Sent (UTC)
                </th>
                {Object.keys(COLUMNS).map((title) => (
                  <th key={title} scope="col" className="text-right">
                    {title}
                  </th>
                ))}
                <th scope="col">
                  <span className="pl-4">Causes</span>
                </th>
              </tr>
            </thead>
            <tbody>
              {items.map((run) => (
                <RunRow key={run.id} run={run} project={project} />
              ))}
            </tbody>
          </table>
        </Scroller>
      )}
      {nextCursor && (
        <div className="border-t px-4 py-2.5 text-right">
          <Link href={buildHref("/evals/runs", { project, cursor: nextCursor })} className="button">
            Older <ChevronRight size={14} />
          </Link>
        </div>
      )}
    </EvalsShell>
  );
}
