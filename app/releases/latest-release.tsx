import type { ReactNode } from "react";
import { formatCheckerName } from "@/components/evidence/format-checker-name";
import { Link } from "@/components/ui/link";
import { getCauseChecker } from "@/lib/features/releases/llm-samples";
import type { FailureMix, ReleaseComparison } from "@/lib/features/releases/responses";
import { formatIntervalRange, formatReleaseLabel } from "@/lib/features/releases/wording";
import { formatNumber, formatRate } from "@/lib/shared/text/format";
import { shortenLabelValue } from "@/lib/shared/text/labels";
import { buildAnswersHref } from "./mix-rows";
import { buildMeasuredFilter, RATE_SERIES, type RateSeries } from "./series";
import { REVIEWED_SERIES_NAME } from "./mix-measures";

interface Props {
  latest: FailureMix;
  /** The comparison with the previous release. The cards show its rates, which may be by another checker. */
  comparison: ReleaseComparison | undefined;
}

function RateCard({ series, latest, comparison }: Props & { series: RateSeries }): ReactNode {
  const { cause, title, denominatorKey } = series;
  const change = cause ? comparison?.causes[cause] : comparison?.thumbsDown;
  const rate = change?.candidate ?? series.rate(latest);
  const checkerId = cause && comparison ? getCauseChecker(comparison, cause) : latest.checkerId;
  const filter = cause ? buildMeasuredFilter(checkerId, cause) : series.getFilter(latest);
  const { afterReview } = comparison?.candidate ?? latest;
  return (
    <Link href={buildAnswersHref(latest, filter)!} className="card block min-w-0 p-3 hover:border-edge">
      <span className="max-sm:text-xs">{title}</span>
      <p className="mt-1.5 text-xs text-muted">
        <b className="text-2xl font-semibold tracking-tight text-ink">
          {latest[denominatorKey] ? formatRate(rate.value) : "–"}
        </b>{" "}
        per 100 <span className="block">({formatIntervalRange(rate)})</span>
      </p>
      {checkerId === latest.checkerId && (
        <p className="mt-1 text-xs text-muted">{`${formatNumber(series.count(latest))} of ${formatNumber(latest[denominatorKey])} ${denominatorKey}`}</p>
      )}
      {change && comparison && comparison.baseline[denominatorKey] > 0 && (
        <p className="mt-0.5 truncate text-xs text-muted">
          Was {formatRate(change.baseline.value)} in <bdi>{formatReleaseLabel(comparison.pair.baseline)}</bdi>
        </p>
      )}
      {cause && afterReview && (
        <p className="mt-2 border-t border-dashed pt-1.5 text-xs text-muted">
          {REVIEWED_SERIES_NAME}: {formatRate(afterReview[cause].value)}
        </p>
      )}
    </Link>
  );
}

export function LatestRelease(props: Props): ReactNode {
  const { latest, comparison } = props;
  return (
    <section aria-label="Latest release">
      <h2 className="mb-2 font-semibold wrap-anywhere">
        <span className="font-normal text-muted">Latest release</span> <bdi>{shortenLabelValue(latest.name, 60)}</bdi>
        <span className="font-normal text-muted">, by the {formatCheckerName((comparison ?? latest).checker)}</span>
      </h2>
      <div className="grid grid-cols-2 gap-3 md:grid-cols-3 xl:grid-cols-6">
        {RATE_SERIES.map((series) => (
          <RateCard key={series.name} series={series} {...props} />
        ))}
      </div>
    </section>
  );
}
