import type { UsageBucket } from "@/db/select-usage";
import { NANODOLLARS_PER_DOLLAR } from "@/lib/pipeline/views/cost";
import { sumBy } from "@/lib/shared/stats/summaries";
import type { UsageSummary } from "./responses";

/** Returns the mean duration in milliseconds of the bucket that holds the quantile. `histogram` is in ascending order. */
function estimateQuantileMs(histogram: Pick<UsageBucket, "timed" | "durationUs">[], quantile: number): number | null {
  let rank = Math.ceil(quantile * sumBy(histogram, ({ timed }) => timed));
  const bucket = histogram.find(({ timed }) => timed > 0 && (rank -= timed) <= 0);
  return bucket ? Math.round(bucket.durationUs / bucket.timed) / 1000 : null;
}

/** Summarizes the answers that `buckets` count, except those that `excludedBuckets` count too. */
export function summarizeUsage(buckets: UsageBucket[], excludedBuckets: UsageBucket[] = []): UsageSummary {
  const sumsByBucket = new Map<number, Omit<UsageBucket, "name" | "bucket">>();
  for (const [rows, sign] of [[buckets, 1] as const, [excludedBuckets, -1] as const]) {
    for (const row of rows) {
      const sums = sumsByBucket.getOrInsert(row.bucket, { timed: 0, durationUs: 0, priced: 0, cost: 0 });
      sums.timed += sign * row.timed;
      sums.durationUs += sign * row.durationUs;
      sums.priced += sign * row.priced;
      sums.cost += sign * row.cost;
    }
  }
  const histogram = [...sumsByBucket].sort(([a], [b]) => a - b).map(([, sums]) => sums);
  const priced = sumBy(histogram, (sums) => sums.priced);
  const totalCost = sumBy(histogram, ({ cost }) => cost) / NANODOLLARS_PER_DOLLAR;
  return {
    timed: sumBy(histogram, ({ timed }) => timed),
    medianMs: estimateQuantileMs(histogram, 0.5),
    p95Ms: estimateQuantileMs(histogram, 0.95),
    priced,
    meanCost: priced ? totalCost / priced : null,
    totalCost: priced ? totalCost : null,
  };
}
