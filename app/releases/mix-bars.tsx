import type { ReactNode } from "react";
import { CAUSE_DISPLAY } from "@/components/evidence/causes";
import { Panel } from "@/components/ui/panel";
import { shortenLabelValue } from "@/lib/shared/text/labels";
import { StackedBars } from "./charts";
import { CompareLink } from "./compare-link";
import { AXIS_HEIGHT, MIX_MEASURES, type MixChartRow } from "./mix-measures";
import { buildAnswersHref, describeRowChecker, type MixRow } from "./mix-rows";
import { MEASURED_SERIES } from "./series";

/** Labels next to the bars, or above them on a phone. They are HTML because SVG text cannot shrink to fit. */
function RowLabels({ texts, className }: { texts: string[]; className: string }): ReactNode {
  return (
    <ul
      className={`min-w-0 text-xs max-sm:px-2 max-sm:[grid-area:1/1] max-sm:pointer-events-none max-sm:z-1 ${className}`}
    >
      {texts.map((text, index) => (
        <li key={index} title={text} dir="auto" className="h-(--row) truncate sm:leading-(--row)">
          {shortenLabelValue(text, Infinity)}
        </li>
      ))}
    </ul>
  );
}

function MixChart({
  rows,
  measure,
  hasCompareLinks,
}: {
  rows: MixRow[];
  measure: keyof typeof MIX_MEASURES;
  hasCompareLinks?: boolean;
}): ReactNode {
  const { title, formatRowSummary } = MIX_MEASURES[measure];
  const chartRows = rows.map((row): MixChartRow => ({
    name: row.checkerName ? `${row.label} (${row.checkerName})` : row.label,
    diagnosed: row.diagnosed,
    errors: row.measured.error.count,
    bars: MEASURED_SERIES.map(({ cause, count, rate, getFilter }) => {
      const { value, low, high } = rate(row);
      return { cause, count: count(row), rate: { value, low, high }, href: buildAnswersHref(row, getFilter(row)) };
    }),
  }));
  return (
    <figure aria-label={title}>
      <h3 className="mb-2 font-medium">{title}</h3>
      <div className="flex gap-1 [--row:3.5rem] sm:[--row:2.125rem]">
        <div className="grid min-w-0 flex-1 grid-cols-1 sm:grid-cols-[fit-content(10rem)_minmax(0,1fr)_auto]">
          <RowLabels
            texts={chartRows.map(({ name }) => name)}
            className="max-sm:w-1/2 max-sm:text-left sm:max-w-40 sm:pr-1 sm:text-right"
          />
          <div
            className="max-sm:[grid-area:1/1]"
            style={{ height: `calc(${rows.length} * var(--row) + ${AXIS_HEIGHT}px)` }}
          >
            <StackedBars rows={chartRows} measure={measure} />
          </div>
          <RowLabels texts={chartRows.map(formatRowSummary)} className="text-muted max-sm:text-right" />
        </div>
        {hasCompareLinks && (
          <div>
            {rows.map((row, index) => (
              <div key={index} className="flex h-(--row) items-center">
                <CompareLink row={row} />
              </div>
            ))}
          </div>
        )}
      </div>
    </figure>
  );
}

export function MixBars({ rows }: { rows: MixRow[] }): ReactNode {
  return (
    <Panel title="Failure mix" hint={`${describeRowChecker(rows)} Oldest first.`}>
      <div className="grid grid-cols-1 gap-x-8 gap-y-4 p-4 xl:grid-cols-2">
        <MixChart rows={rows} measure="rate" hasCompareLinks />
        <MixChart rows={rows} measure="share" />
      </div>
      <ul className="flex flex-wrap gap-x-6 gap-y-1 border-t px-4 py-2.5 text-xs">
        {MEASURED_SERIES.map(({ cause, title }) => (
          <li key={cause} title={CAUSE_DISPLAY[cause].description}>
            {title}
          </li>
        ))}
        <li className="text-muted sm:ml-auto">A value’s bars and counts open its answers.</li>
      </ul>
    </Panel>
  );
}
