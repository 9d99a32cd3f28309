import type { ReactNode } from "react";
import { CauseLabel } from "@/components/evidence/causes";
import { Link } from "@/components/ui/link";
import { Notice } from "@/components/ui/notice";
import { Panel } from "@/components/ui/panel";
import { loadWorkspace } from "@/components/shell/workspace";
import { Table } from "@/components/ui/table";
import { areModelsAvailable } from "@/lib/diagnosis/model/models-state";
import { buildRecord } from "@/lib/shared/build-record";
import { FAILURE_MIX_CAUSES } from "@/lib/diagnosis/diagnosis";
import { describeChecker } from "@/lib/features/releases/comparison-text";
import { MIN_BLIND_REVIEWS } from "@/lib/features/releases/corrected-rates";
import { isWholeReleasePair } from "@/lib/features/releases/pair";
import type { ReleaseComparison } from "@/lib/features/releases/responses";
import { SIDES } from "@/lib/features/releases/verdicts";
import { formatReleaseLabel } from "@/lib/features/releases/wording";
import { formatCount } from "@/lib/shared/text/format";
import { buildHref } from "@/lib/shared/text/build-href";
import { LEXICAL_CHECKER } from "@/lib/pipeline/views/filter";
import { RateWithInterval } from "../rate";
import { RediagnoseButton } from "./rediagnose-button";

export async function CheckerWarning({ comparison }: { comparison: ReleaseComparison }): Promise<ReactNode> {
  const { checker, baseline, candidate, pair } = comparison;
  const canPrioritize = areModelsAvailable((await loadWorkspace()).status.models);
  if (checker !== LEXICAL_CHECKER || !(canPrioritize || baseline.rechecked + candidate.rechecked)) return null;
  return (
    <Notice>
      <div className="flex flex-wrap items-center gap-x-4 gap-y-1.5">
        {describeChecker(comparison)}
        {canPrioritize && (pair.by ?? "release") === "release" && (
          <RediagnoseButton key={buildHref("", pair)} pair={pair} />
        )}
      </div>
    </Notice>
  );
}

/** Shows the diagnosed rates next to those that reviewers have corrected. */
export function ReliabilityPanel({ comparison }: { comparison: ReleaseComparison }): ReactNode {
  const { pair, causes } = comparison;
  const { project, environment } = pair;
  const columns = SIDES.flatMap((side) => {
    const { afterReview, corrected } = comparison[side];
    const name = formatReleaseLabel(pair[side]);
    return [
      { title: `${name}, as diagnosed`, rates: buildRecord(FAILURE_MIX_CAUSES, (cause) => causes[cause][side]) },
      ...(afterReview ? [{ title: `${name}, after review`, rates: afterReview }] : []),
      ...(corrected ? [{ title: `${name}, estimated from blind reviews`, rates: corrected }] : []),
    ];
  });
  return (
    <Panel title="Reliability of the diagnoses" hint={describeChecker(comparison)}>
      {columns.length > SIDES.length && (
        <Table
          head={["Per 100 answers", ...columns.map(({ title }) => title)]}
          rows={FAILURE_MIX_CAUSES.map((cause) => [
            <CauseLabel key="name" cause={cause} />,
            ...columns.map(({ title, rates }) => <RateWithInterval key={title} rate={rates[cause]} />),
          ])}
        />
      )}
      <p className="px-4 py-2.5 text-muted not-first:border-t">
        {!isWholeReleasePair(pair) ? (
          "Blind reviews correct the rates of a whole release only."
        ) : (
          <>
            With {MIN_BLIND_REVIEWS} blind reviews or more, a release's rates are also corrected to what reviewers would
            find.
            {SIDES.map((side) => (
              <span key={side}>
                {` ${formatReleaseLabel(pair[side])} has `}
                <Link href={buildHref("/inbox/blind", { project, environment, release: pair[side] })} className="link">
                  {formatCount(comparison[side].blindReviews, "blind review")}
                </Link>
                .
              </span>
            ))}
          </>
        )}
      </p>
    </Panel>
  );
}
