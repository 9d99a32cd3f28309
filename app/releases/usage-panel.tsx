import type { ComponentProps, ReactNode } from "react";
import { Link } from "@/components/ui/link";
import { Panel } from "@/components/ui/panel";
import { Table } from "@/components/ui/table";
import { IfPermitted } from "@/components/shell/permissions";
import { FAILURE_MIX_CAUSES } from "@/lib/diagnosis/diagnosis";
import { formatUsage, USAGE_MEASURES, type UsageMeasure } from "@/lib/features/releases/comparison-text";
import type { MixFigures } from "@/lib/features/releases/responses";
import { sumBy } from "@/lib/shared/stats/summaries";
import { buildHref } from "@/lib/shared/text/build-href";
import { formatNumber, formatRate } from "@/lib/shared/text/format";
import { TrendChart } from "./charts";
import { renderNameCell } from "./count-tables";
import { FigureCell } from "./figure-cell";
import { buildAnswersHref, type MixRow } from "./mix-rows";
import type { TrendPoint } from "./trend-chart";
import type { TrendBucket } from "./trends";

const FAILURE_RATE_TITLE = "Four main causes, per 100";

const sumFailureRates = ({ measured }: MixFigures): number =>
  sumBy(FAILURE_MIX_CAUSES, (cause) => measured[cause].value);

function UsageTrend({
  title,
  ...chartProps
}: { title: string } & Omit<ComponentProps<typeof TrendChart>, "color">): ReactNode {
  return (
    chartProps.points.some(({ value }) => value !== undefined) && (
      <figure aria-label={title} className="min-w-0 grow basis-56">
        <h3 className="mb-1 font-medium">{title}</h3>
        <div className="h-32">
          <TrendChart color="var(--color-accent)" {...chartProps} />
        </div>
      </figure>
    )
  );
}

function UsageTrends({ buckets }: { buckets: TrendBucket[] }): ReactNode {
  const filters = buckets.map(({ mix }) => mix?.filter);
  const failurePoints = buckets.map(({ label, mix }): TrendPoint => {
    if (!mix?.diagnosed) return { label };
    const value = sumFailureRates(mix);
    return { label, value, text: `${formatRate(value)} per 100`, extraFilter: {} };
  });
  return (
    <div className="flex flex-wrap gap-x-4 gap-y-5 border-b p-4">
      <UsageTrend title={FAILURE_RATE_TITLE} unit="rate" points={failurePoints} filters={filters} />
      {USAGE_MEASURES.filter(({ key }) => key !== "totalCost").map(({ key, title, sort, format }) => (
        <UsageTrend
          key={key}
          title={title}
          unit={sort}
          filters={filters}
          points={buckets.map(({ label, mix }): TrendPoint => {
            const value = mix?.usage?.[key] ?? null;
            return mix && value !== null ? { label, value, text: format(value), extraFilter: { sort } } : { label };
          })}
        />
      ))}
    </div>
  );
}

function renderUsageCell(row: MixRow, measure: UsageMeasure): ReactNode {
  const knownCount = row.usage?.[measure.sort === "cost" ? "priced" : "timed"];
  if (!knownCount) return <FigureCell text="–" />;
  const note =
    knownCount < row.answers ? `${formatNumber(knownCount)} of ${formatNumber(row.answers)} answers` : undefined;
  return (
    <FigureCell
      text={formatUsage(row.usage, measure)}
      note={note}
      href={buildAnswersHref(row, { sort: measure.sort })}
    />
  );
}

/** `buckets` are the points of the trends, and are empty if the rows have no order in time. */
export function UsagePanel({
  rows,
  noun,
  buckets,
}: {
  rows: MixRow[];
  noun: string;
  buckets: TrendBucket[];
}): ReactNode {
  if (!rows.some(({ usage }) => usage?.timed || usage?.priced)) return null;
  const hasCost = rows.some(({ usage }) => usage?.priced);
  return (
    <Panel
      title="Cost and latency"
      hint={
        hasCost
          ? "In US dollars. A figure opens its answers, highest first."
          : "These traces record no cost. It can be computed from their tokens and your prices."
      }
      actions={
        <IfPermitted action="admin">
          <Link href={`${buildHref("/settings", { project: rows[0]!.project })}#prices`} className="link text-xs">
            Set prices
          </Link>
        </IfPermitted>
      }
    >
      {buckets.length > 1 && <UsageTrends buckets={buckets} />}
      <Table
        head={[noun, FAILURE_RATE_TITLE, ...USAGE_MEASURES.map(({ title }) => title)]}
        rows={rows.map((row) => [
          renderNameCell(row),
          row.diagnosed ? formatRate(sumFailureRates(row)) : "–",
          ...USAGE_MEASURES.map((measure) => renderUsageCell(row, measure)),
        ])}
      />
    </Panel>
  );
}
