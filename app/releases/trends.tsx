import type { ReactNode } from "react";
import { DAY_MS, toUtcDay } from "@/lib/features/releases/days";
import type { FailureMix } from "@/lib/features/releases/responses";
import type { MixSplit } from "@/lib/features/releases/splits";
import { formatIntervalRange, formatReleaseLabel } from "@/lib/features/releases/wording";
import { formatDay, formatNumber, formatRate } from "@/lib/shared/text/format";
import { UNSET_LABEL } from "@/lib/shared/text/labels";
import { TrendChart } from "./charts";
import { REVIEWED_SERIES_NAME } from "./mix-measures";
import { RATE_SERIES } from "./series";
import type { TrendPoint } from "./trend-chart";

const MAX_POINTS = 400;
const STEP_DAYS: Partial<Record<MixSplit, number>> = { day: 1, week: 7 };

export interface TrendBucket {
  label: string;
  mix?: FailureMix;
}

/**
 * Returns one bucket per day or week from the first mix to the last, so that periods without traffic appear as gaps.
 * For a label, returns one per mix.
 */
export function buildTrendBuckets(mixes: FailureMix[], split: MixSplit): TrendBucket[] {
  const stepDays = STEP_DAYS[split];
  if (!stepDays) return mixes.map((mix) => ({ label: formatReleaseLabel(mix.name ?? UNSET_LABEL), mix }));
  const byDay = new Map(mixes.map((mix) => [mix.name, mix]));
  const [first = 0, last = 0] = [mixes[0], mixes.at(-1)].map((mix) => Date.parse(mix?.name ?? ""));
  const length = Math.min(MAX_POINTS, (last - first) / (stepDays * DAY_MS) + 1);
  return Array.from({ length }, (_, index) => {
    const day = toUtcDay(last - (length - 1 - index) * stepDays * DAY_MS);
    return { label: formatDay(day).replace(/,.*/, ""), mix: byDay.get(day) };
  });
}

/** Renders one small chart per rate, all with the same y-axis. */
export function Trends({ buckets, isTruncated }: { buckets: TrendBucket[]; isTruncated: boolean }): ReactNode {
  const hasReviewedSeries = buckets.some(({ mix }) => mix?.afterReview);
  const charts = RATE_SERIES.map((series) => ({
    ...series,
    points: buckets.map(({ label, mix }): TrendPoint => {
      const { cause, count, denominatorKey, getFilter } = series;
      if (!mix?.[denominatorKey]) return { label };
      const { value, low, high } = series.rate(mix);
      const reviewedValue = cause && hasReviewedSeries ? (mix.afterReview ?? mix.measured)[cause].value : undefined;
      const lines = [
        `${formatRate(value)} per 100 (${formatIntervalRange({ low, high })})`,
        `${formatNumber(count(mix))} of ${formatNumber(mix[denominatorKey])} ${denominatorKey}`,
        ...(reviewedValue === undefined ? [] : [`${REVIEWED_SERIES_NAME}: ${formatRate(reviewedValue)}`]),
      ];
      return { label, value, reviewedValue, band: [low, high], text: lines.join("\n"), extraFilter: getFilter(mix) };
    }),
  }));
  const filters = buckets.map(({ mix }) => mix?.filter);
  const maxRate = Math.max(
    ...charts.flatMap(({ points }) => points.map(({ value = 0, reviewedValue = 0 }) => Math.max(value, reviewedValue))),
  );
  const maxY = Math.min(100, 10 * Math.ceil((1.2 * maxRate + 0.1) / 10));
  return (
    <section
      aria-label="Rates over time"
      className="card grid grid-cols-1 gap-x-4 gap-y-5 p-4 md:grid-cols-2 xl:grid-cols-3"
    >
      {charts.map(({ name, title, color, points }) => (
        <figure key={name} aria-label={`${name} per 100 answers`} className="min-w-0">
          <h2 className="mb-1">{title}</h2>
          <div className="h-38">
            <TrendChart color={color} unit="rate" top={maxY} points={points} filters={filters} />
          </div>
        </figure>
      ))}
      <p className="col-span-full text-xs text-muted">
        Per 100 answers. The band is the 95% interval: where it is wide, there were few answers.
        {hasReviewedSeries && " The dashed line is the rate after review."} Click a point to open its answers.
        {isTruncated && ` The charts show the last ${buckets.length} points. Older pages show the earlier ones.`}
      </p>
    </section>
  );
}
