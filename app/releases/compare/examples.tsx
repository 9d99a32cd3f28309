import type { ReactNode } from "react";
import { CauseLabel } from "@/components/evidence/causes";
import { Markdown } from "@/components/markdown/markdown";
import { Link } from "@/components/ui/link";
import { SIDES } from "@/lib/features/releases/verdicts";
import { formatReleaseLabel, SUBJECT_NAMES } from "@/lib/features/releases/wording";
import { formatCount, formatNumber } from "@/lib/shared/text/format";
import { buildHref } from "@/lib/shared/text/build-href";
import { Panel } from "@/components/ui/panel";
import type { ReleaseDifferences } from "@/lib/features/releases/differences-response";
import type { ReleaseComparison } from "@/lib/features/releases/responses";

interface Props {
  comparison: ReleaseComparison;
  differences: ReleaseDifferences;
}

function CountList({ title, items }: { title: string; items: [count: string, what: ReactNode][] }): ReactNode {
  return (
    items.length > 0 && (
      <div className="min-w-0 flex-1 basis-72">
        <h3 className="caption mb-1">{title}</h3>
        <ul className="grid grid-cols-[auto_1fr] gap-x-3 gap-y-1.5">
          {items.map(([count, label], index) => (
            <li key={index} className="col-span-2 grid grid-cols-subgrid">
              <b className="text-right font-semibold whitespace-nowrap tabular-nums">{count}</b>
              <span className="wrap-anywhere">{label}</span>
            </li>
          ))}
        </ul>
      </div>
    )
  );
}

export function RegressionDetails({
  comparison: { pair },
  differences: { behind: regressions, fixes },
}: Props): ReactNode {
  const { project, environment } = pair;
  return regressions.map(({ cause, sampled, findings, documents }) => (
    <Panel
      key={cause}
      title={`Breakdown of the increase in ${SUBJECT_NAMES[cause]}`}
      hint={`From ${formatCount(sampled, "such answer")} of ${formatReleaseLabel(pair.candidate)}.`}
    >
      <div className="flex flex-wrap gap-x-8 gap-y-4 px-4 py-3">
        <CountList
          title="Finding kinds, with an example of each"
          items={findings.map(({ answers, message, answerId }) => [
            formatNumber(answers),
            <Link key={answerId} href={`/answers/${answerId}`} className="hover:text-accent hover:underline">
              {message}
            </Link>,
          ])}
        />
        <CountList
          title="Documents involved"
          items={documents.map(({ answers, name }) => [formatNumber(answers), name])}
        />
        <CountList
          title="Fixes that now affect more answers"
          items={fixes
            .filter((fix) => fix.cause === cause)
            .map((fix) => [
              `${formatNumber(fix.baseline)} → ${formatNumber(fix.candidate)}`,
              <Link key={fix.id} href={buildHref(`/fixes/${fix.id}`, { project, environment })} className="link">
                {fix.title}
              </Link>,
            ])}
        />
      </div>
    </Panel>
  ));
}

export function SameQuestionsPanel({ comparison: { pair }, differences }: Props): ReactNode {
  const { shared: sharedCount, broke: brokenCount, mended: fixedCount, examples } = differences.sameQuestions;
  const hint = `Both answered ${formatCount(sharedCount, "question")}: ${formatNumber(brokenCount)} newly broken, ${formatNumber(fixedCount)} fixed.`;
  return (
    <Panel title="Shared questions" hint={sharedCount ? hint : "Their latest answers have no question in common."}>
      {sharedCount > 0 && (
        <ul className="divide-y">
          {examples.map((example) => (
            <li key={example.candidate.id} className="grid grid-cols-1 gap-2 px-4 py-3 md:grid-cols-2">
              <h3 dir="auto" className="verbatim font-medium md:col-span-2">
                {example.question}
              </h3>
              {SIDES.map((side) => (
                <div key={side} className="min-w-0 rounded-md border bg-page px-3 py-2">
                  <div className="mb-1 flex flex-wrap justify-between gap-x-3 text-xs">
                    <CauseLabel cause={example[side].cause} />
                    <Link href={`/answers/${example[side].id}`} className="link">
                      Open in <bdi>{formatReleaseLabel(pair[side])}</bdi>
                    </Link>
                  </div>
                  <Markdown text={example[side].text || "No answer was recorded."} />
                </div>
              ))}
            </li>
          ))}
        </ul>
      )}
    </Panel>
  );
}
