import type { ReactNode } from "react";
import { CAUSE_DISPLAY } from "@/components/evidence/causes";
import type { FixGroup } from "@/lib/features/fixes/responses";
import { formatNumber, formatPer100 } from "@/lib/shared/text/format";
import { shortenLabelValue } from "@/lib/shared/text/labels";

const MAX_VISIBLE_RELEASES = 12;

/** Returns one bar per release if there are at least two releases, otherwise one per day. */
function computeTrendBars({ releases, days }: FixGroup): { values: number[]; caption: string } {
  const latest = releases.at(-1);
  if (releases.length < 2 || !latest) {
    const [previousWeekCount, currentWeekCount] = [days.slice(0, 7), days.slice(7)].map((week) =>
      formatNumber(week.reduce((a, b) => a + b)),
    );
    return { values: days, caption: `${currentWeekCount} in 7 days, ${previousWeekCount} before` };
  }
  const rate = latest.answers ? `${formatPer100(latest.answers, latest.of)}%` : "None";
  return {
    values: releases.slice(-MAX_VISIBLE_RELEASES).map(({ answers, of: totalCount }) => answers / totalCount),
    caption: `${rate} in ${shortenLabelValue(latest.release, 12)}`,
  };
}

export function Trend({ group }: { group: FixGroup }): ReactNode {
  const { values, caption } = computeTrendBars(group);
  const maxValue = Math.max(...values);
  return (
    <span className="flex items-end gap-3">
      <span aria-hidden className="flex h-6 w-20 shrink-0 items-end gap-0.5">
        {values.map((value, index) => (
          <span
            key={index}
            className="min-h-0.5 flex-1 rounded-xs bg-edge"
            style={
              value
                ? { height: `${Math.max(15, (100 * value) / maxValue)}%`, background: CAUSE_DISPLAY[group.cause].color }
                : undefined
            }
          />
        ))}
      </span>
      <span className="truncate text-xs text-muted">{caption}</span>
    </span>
  );
}
