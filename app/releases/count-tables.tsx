import type { ReactNode } from "react";
import { CauseLabel, OUTCOME_LABELS } from "@/components/evidence/causes";
import { Panel } from "@/components/ui/panel";
import { Table } from "@/components/ui/table";
import { type Cause, FAILURE_MIX_CAUSES, CHECK_OUTCOMES } from "@/lib/diagnosis/diagnosis";
import { CHARTED_CAUSES } from "@/lib/features/releases/rates";
import { formatIntervalRange } from "@/lib/features/releases/wording";
import { formatDay, formatNumber, formatPer100, formatRate } from "@/lib/shared/text/format";
import { type AnswerFilter, UNDIAGNOSED } from "@/lib/pipeline/views/filter";
import { shortenLabelValue } from "@/lib/shared/text/labels";
import { FigureCell } from "./figure-cell";
import { REVIEWED_SERIES_NAME } from "./mix-measures";
import { buildAnswersHref, describeRowChecker, type MixRow } from "./mix-rows";
import { RateWithInterval } from "./rate";
import { MEASURED_SERIES, RATE_SERIES, type RateSeries } from "./series";

interface Column {
  title: ReactNode;
  count: (row: MixRow) => number;
  /** Selects the answers that `count` counts. */
  getFilter: (row: MixRow) => AnswerFilter;
  /** The line under the count. */
  note?: (row: MixRow) => string;
}

const addShareNote = (column: Column): Column => ({
  ...column,
  note: (row) => (column.count(row) ? `${formatPer100(column.count(row), row.answers)}%` : ""),
});

const createCauseColumn = (cause: Cause): Column => ({
  title: <CauseLabel cause={cause} />,
  count: ({ causes }) => causes[cause],
  getFilter: () => ({ cause }),
});

const createRateColumn = (series: RateSeries): Column => ({
  ...series,
  note: (row) =>
    row[series.denominatorKey]
      ? `${formatRate(series.rate(row).value)}% (${formatIntervalRange(series.rate(row))})`
      : "",
});

const MIX_COLUMNS: Column[] = [
  { title: "Answers", count: ({ answers }) => answers, getFilter: () => ({}) },
  ...RATE_SERIES.map(createRateColumn),
];

const REVIEWED_COLUMN: Column = {
  title: "Reviewed",
  count: ({ reviewed }) => reviewed,
  getFilter: () => ({ reviewed: true }),
};

const WORKING_CAUSE_COLUMNS: Column[] = [
  ...([...CHARTED_CAUSES, "route", "error", "none"] as const).map(createCauseColumn),
  {
    title: "Not diagnosed",
    count: ({ answers, diagnosed }) => answers - diagnosed,
    getFilter: () => ({ cause: UNDIAGNOSED }),
  },
];

const OUTCOME_COLUMNS: Column[] = [
  { title: "Checked by the model", count: (row: MixRow) => row.rechecked, getFilter: () => ({ checker: "models" }) },
  ...CHECK_OUTCOMES.filter((outcome) => outcome !== "checked").map((outcome): Column => ({
    title: OUTCOME_LABELS[outcome],
    count: ({ outcomes }) => outcomes[outcome],
    getFilter: () => ({ outcome }),
  })),
].map(addShareNote);

function renderCountCell(row: MixRow, { count, getFilter, note }: Column): ReactNode {
  const href = count(row) > 0 ? buildAnswersHref(row, getFilter(row)) : undefined;
  return <FigureCell text={formatNumber(count(row))} note={note?.(row)} href={href} />;
}

export function renderNameCell({ label, checkerName }: MixRow): ReactNode {
  return (
    <span dir="auto" title={label} className="whitespace-nowrap">
      {shortenLabelValue(label, 24)}
      {checkerName && <span className="block text-xs font-normal text-muted">{checkerName}</span>}
    </span>
  );
}

interface Props {
  rows: MixRow[];
  noun: string;
}

function CountTable({ rows, noun, columns }: Props & { columns: Column[] }): ReactNode {
  return (
    <Table
      head={[noun, ...columns.map(({ title }) => title)]}
      rows={rows.map((row) => [renderNameCell(row), ...columns.map((column) => renderCountCell(row, column))])}
    />
  );
}

export function CountsPanel({ rows, noun, hasDateColumn }: Props & { hasDateColumn: boolean }): ReactNode {
  const renderFirstSeen = ({ firstSeen }: MixRow): ReactNode =>
    firstSeen && <span className="whitespace-nowrap text-muted">{formatDay(firstSeen)}</span>;
  return (
    <Panel
      title="Counts"
      hint={`${describeRowChecker(rows)} Percent of diagnosed answers (of all answers for thumbs-down), with 95% intervals.`}
    >
      <Table
        firstNumericColumn={hasDateColumn ? 2 : 1}
        head={[noun, ...(hasDateColumn ? ["First seen (UTC)"] : []), ...MIX_COLUMNS.map(({ title }) => title)]}
        rows={rows.map((row) => [
          renderNameCell(row),
          ...(hasDateColumn ? [renderFirstSeen(row)] : []),
          ...MIX_COLUMNS.map((column) => renderCountCell(row, column)),
        ])}
      />
    </Panel>
  );
}

export function ReviewedPanels({ rows, noun }: Props): ReactNode {
  const reviewedRows = rows.filter((row) => row.afterReview);
  const correctedRows = rows.filter((row) => row.corrected);
  return (
    <>
      {reviewedRows.length > 0 && (
        <Panel
          title={REVIEWED_SERIES_NAME}
          hint="The rates above, with the reviewer’s cause for each reviewed answer. Per 100 answers, with 95% intervals."
        >
          <Table
            head={[noun, REVIEWED_COLUMN.title, ...MEASURED_SERIES.map(({ title }) => title)]}
            rows={reviewedRows.map((row) => [
              renderNameCell(row),
              renderCountCell(row, REVIEWED_COLUMN),
              ...MEASURED_SERIES.map(({ cause }) => <RateWithInterval key={cause} rate={row.afterReview?.[cause]} />),
            ])}
          />
        </Panel>
      )}
      {correctedRows.length > 0 && (
        <Panel
          title="Estimated from blind reviews"
          hint="The rates that reviewers would find per 100 answers, with 95% intervals."
        >
          <Table
            head={[
              noun,
              "Blind reviews",
              ...FAILURE_MIX_CAUSES.map((cause) => <CauseLabel key={cause} cause={cause} />),
            ]}
            rows={correctedRows.map((row) => [
              renderNameCell(row),
              formatNumber(row.blindReviews),
              ...FAILURE_MIX_CAUSES.map((cause) => <RateWithInterval key={cause} rate={row.corrected?.[cause]} />),
            ])}
          />
        </Panel>
      )}
    </>
  );
}

export function OutcomesPanels({ rows, noun }: Props): ReactNode {
  const omitEmpty = (columns: Column[]): Column[] => columns.filter(({ count }) => rows.some((row) => count(row) > 0));
  const outcomeColumns = omitEmpty(OUTCOME_COLUMNS);
  return (
    <>
      <Panel
        title="Answers by working cause"
        hint="As in the inbox and the fix list. Complaints and other evidence count too, so do not compare releases by these."
      >
        <CountTable rows={rows} noun={noun} columns={omitEmpty(WORKING_CAUSE_COLUMNS)} />
      </Panel>
      {outcomeColumns.length > 0 && (
        <Panel title="Other outcomes" hint="Percent of all answers. One answer can be in two columns.">
          <CountTable rows={rows} noun={noun} columns={outcomeColumns} />
        </Panel>
      )}
    </>
  );
}
