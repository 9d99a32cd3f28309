import type { ReactNode } from "react";
import { CAUSE_DISPLAY } from "@/components/evidence/causes";
import { Link } from "@/components/ui/link";
import { Panel } from "@/components/ui/panel";
import { Scroller } from "@/components/ui/scroller";
import type { FixListScope } from "@/lib/features/fixes/list-fixes";
import type { FixGroup } from "@/lib/features/fixes/responses";
import { hasAttributeFilter } from "@/lib/pipeline/views/filter";
import { formatNumber, formatPer100 } from "@/lib/shared/text/format";
import { buildHref } from "@/lib/shared/text/build-href";
import { UNSET_LABEL, formatLabelValue, shortenLabelValue } from "@/lib/shared/text/labels";

const MAX_VISIBLE_RELEASES = 12;

export function ByRelease({ group, scope }: { group: FixGroup; scope: FixListScope }): ReactNode {
  const releases = group.releases.slice(-MAX_VISIBLE_RELEASES);
  const maxRate = Math.max(...releases.map(({ answers, of: totalCount }) => answers / totalCount));
  const environmentSuffix = group.environment ? ` in ${shortenLabelValue(group.environment, 24)}` : "";
  return (
    <Panel
      title="By release"
      hint={`This group’s answers, and their share of all ${hasAttributeFilter(scope) ? "matching " : ""}answers${environmentSuffix}`}
    >
      {/* Reversed, so that bars which do not fit scroll from the latest release. */}
      <Scroller label="Bars" className="flex flex-row-reverse">
        <ol className="flex grow sm:gap-2 px-4 py-3 text-center">
          {releases.map(({ release, answers, of: totalCount }) => (
            <li key={release} className="flex max-w-32 min-w-12 flex-1 flex-col">
              <Link
                href={buildHref("/answers", {
                  ...scope,
                  environment: group.environment ?? UNSET_LABEL,
                  release: release ?? UNSET_LABEL,
                  fix: group.id,
                })}
                className="flex h-32 flex-col justify-end rounded-md px-1.5 hover:bg-subtle"
              >
                <span className="text-xs text-muted tabular-nums">
                  {answers > 0 && <b className="block text-sm font-medium text-ink">{formatNumber(answers)}</b>}
                  {answers > 0 ? `${formatPer100(answers, totalCount)}%` : 0}
                </span>
                <span
                  className="mt-1 min-h-0.5 shrink-0 rounded-sm bg-edge"
                  style={
                    answers
                      ? { height: (56 * answers) / totalCount / maxRate, background: CAUSE_DISPLAY[group.cause].color }
                      : undefined
                  }
                />
                <span dir="auto" title={formatLabelValue(release)} className="mt-1 truncate text-xs font-medium">
                  {shortenLabelValue(release, 14)}
                </span>
              </Link>
            </li>
          ))}
        </ol>
      </Scroller>
    </Panel>
  );
}
