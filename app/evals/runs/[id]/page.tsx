import { CircleCheck, CircleQuestionMark, FlaskConical, OctagonX } from "lucide-react";
import type { Metadata } from "next";
import { notFound } from "next/navigation";
import type { ReactNode } from "react";
import { formatCheckerName } from "@/components/evidence/format-checker-name";
import { Link } from "@/components/ui/link";
import { Pager } from "@/components/ui/pager";
import { QueryPicker } from "@/components/ui/query-picker";
import { formatCount, formatNumber, formatTime, truncateMiddle } from "@/lib/shared/text/format";
import { Shell } from "@/components/shell/shell";
import type { SearchParamsProps } from "@/components/shell/workspace";
import { Tabs } from "@/components/ui/tabs";
import { CHANGE_TITLES } from "@/lib/features/evals/gate-report";
import { CASE_CHANGE_KINDS, type CaseChangeKind } from "@/lib/features/evals/pair-cases";
import { CASES_PER_PAGE } from "@/lib/features/evals/run-reports";
import { getRun, listRuns, runQuerySchema, type EvalRun, type RunView } from "@/lib/features/evals/runs";
import { buildHref } from "@/lib/shared/text/build-href";
import { formatLabelValue } from "@/lib/shared/text/labels";
import { DeleteButton } from "@/components/api/delete-button";
import { readQuery } from "../../read-query";
import { ChangeList } from "./change-list";
import { RouteMatrixPanel, RunScores } from "./scores";

export const metadata: Metadata = { title: "Run" };

const ALWAYS_VISIBLE_TABS: CaseChangeKind[] = ["broken", "stillBroken", "fixed"];
const VERDICT_STYLES = {
  pass: { icon: CircleCheck, color: "text-good" },
  worse: { icon: OctagonX, color: "text-bad" },
  unjudged: { icon: CircleQuestionMark, color: "text-warn" },
};

const formatRunName = ({ release, time }: EvalRun): string =>
  `${truncateMiddle(formatLabelValue(release), 24)}, ${formatTime(time)}`;
const formatCheckerNames = ({ checkers }: EvalRun): string =>
  checkers.map((checker) => `the ${formatCheckerName(checker)}`).join(" and ");

function Headline({ run, baseline, verdict, headline }: RunView): ReactNode {
  const { icon: Icon, color } = baseline ? VERDICT_STYLES[verdict] : { icon: FlaskConical, color: "text-muted" };
  const firstRunHeadline = `${formatNumber(run.cases.passed)} of ${formatCount(run.rows, "case")} passed. There is no earlier run to compare with.`;
  const [, title, details] = /^(.+?)\. (.*)$/s.exec(baseline ? headline : firstRunHeadline) ?? [];
  return (
    <div className="px-4 py-3">
      <h2 className="flex items-center gap-2 text-[1.0625rem] font-semibold tracking-tight">
        <Icon size={19} className={color} /> {title}
      </h2>
      <p className="mt-1 text-base">{details}</p>
    </div>
  );
}

export default async function RunPage(
  props: SearchParamsProps & { params: Promise<{ id: string }> },
): Promise<ReactNode> {
  const { id } = await props.params;
  const query = await readQuery(runQuerySchema, props);
  const { project, page, allowNew } = query;
  const view = (await getRun(id, query)) ?? notFound();
  const { run, baseline, counts, show } = view;
  const otherRuns = (await listRuns({ project })).items.filter(
    (other) => other.id !== id && other.id !== baseline?.id && other.k === run.k,
  );
  const options = [...(baseline ? [baseline] : []), ...otherRuns]
    .sort((a, b) => b.time.localeCompare(a.time))
    .map((other) => ({ value: other.id, label: formatRunName(other) }));
  const buildRunHref = (values: { show?: CaseChangeKind; page?: number; allowNew?: boolean }): string =>
    buildHref(`/evals/runs/${id}`, { project, baseline: query.baseline, allowNew, ...values });
  const formatTabName = (change: CaseChangeKind): string =>
    `${CHANGE_TITLES[change]} (${formatNumber(counts[change])})`;
  const tabs = CASE_CHANGE_KINDS.filter(
    (change) => counts[change] || (baseline && ALWAYS_VISIBLE_TABS.includes(change)),
  );
  const listHref = buildHref("/evals/runs", { project });

  return (
    <Shell
      section="/evals"
      project={project}
      back={listHref}
      title={`Run of ${truncateMiddle(formatLabelValue(run.release), 32)}`}
      tools={
        <>
          <time dateTime={run.time} className="text-xs text-muted">
            {formatTime(run.time)} UTC
          </time>
          <DeleteButton
            requiredAction="admin"
            path={buildHref(`/api/v1/evals/runs/${id}`, { project })}
            confirmMessage="Delete this run?"
            redirectHref={listHref}
          />
        </>
      }
    >
      <div className="space-y-4 p-4">
        <section aria-label="Verdict" className="card shadow-xs">
          <Headline {...view} />
          <div className="flex flex-wrap items-center gap-x-4 gap-y-1 border-t px-4 py-2 text-xs text-muted">
            {options.length > 0 && (
              <span className="text-sm text-ink">
                <QueryPicker
                  path={`/evals/runs/${id}`}
                  query={{ project, baseline: baseline?.id, allowNew: allowNew?.toString() }}
                  field="baseline"
                  name="Compared with"
                  optional={!baseline}
                  options={options}
                />
              </span>
            )}
            <span>
              {formatCount(run.rows, "answer")}, diagnosed by {formatCheckerNames(run)}
            </span>
            {baseline && (allowNew || counts.unjudged > 0) && (
              <Link href={buildRunHref({ allowNew: allowNew ? undefined : true })} className="link">
                {allowNew
                  ? "New cases are allowed (--allow-new). Require every case in both runs"
                  : "Allow cases that are not in the baseline (--allow-new)"}
              </Link>
            )}
            {baseline && baseline.checkers.join() !== run.checkers.join() && (
              <span className="text-warn">
                The baseline was diagnosed by {formatCheckerNames(baseline)}. Run both with the same checker.
              </span>
            )}
          </div>
        </section>
        <div className="grid grid-cols-1 items-start gap-4 xl:grid-cols-[minmax(0,1fr)_30rem]">
          <section aria-label="Cases" className="card overflow-clip">
            <div className="px-2 py-1.5">
              <Tabs
                tabs={tabs.map((change) => ({ name: formatTabName(change), href: buildRunHref({ show: change }) }))}
                current={formatTabName(show)}
              />
            </div>
            <ChangeList project={project} items={view.items} />
            {counts[show] > CASES_PER_PAGE && (
              <Pager
                total={counts[show]}
                noun="case"
                size={CASES_PER_PAGE}
                offset={(page - 1) * CASES_PER_PAGE}
                buildPageHref={(pageOffset) => buildRunHref({ show, page: pageOffset / CASES_PER_PAGE + 1 })}
              />
            )}
          </section>
          <div className="space-y-4">
            <RunScores {...view} />
            <RouteMatrixPanel run={run} />
          </div>
        </div>
      </div>
    </Shell>
  );
}
