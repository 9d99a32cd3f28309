"use client";

import { createColumnHelper } from "@tanstack/react-table";
import { ThumbsDown, ThumbsUp } from "lucide-react";
import { type ReactNode, useMemo } from "react";
import { isFailure } from "@/lib/diagnosis/diagnosis";
import { formatCost, formatLatency, formatTime } from "@/lib/shared/text/format";
import { buildHref } from "@/lib/shared/text/build-href";
import { parseAmountSort, type SortedFilter } from "@/lib/pipeline/views/answer-sort";
import type { AnswerSummary } from "@/lib/pipeline/views/responses";
import { shortenLabelValue } from "@/lib/shared/text/labels";
import { CauseLabel, OUTCOME_LABELS } from "../evidence/causes";
import { DataTable, type Features } from "../ui/data-table";
import { Link } from "../ui/link";

type AnswerTableRow = AnswerSummary & { href: string };

function getStatusLabel({ cause, basis, outcome, reviewed }: AnswerTableRow): string | null {
  if (reviewed) return "Reviewed";
  if (isFailure(cause)) return basis === "proven" ? "Proven" : "Suspected";
  return outcome && cause === "none" ? OUTCOME_LABELS[outcome] : null;
}

function formatAmounts({ durationMs, cost }: AnswerTableRow): [latency: string | null, cost: string | null] {
  return [durationMs === null ? null : formatLatency(durationMs), cost === null ? null : formatCost(cost)];
}

function CauseCell({ answer }: { answer: AnswerTableRow }): ReactNode {
  return (
    <div className="flex items-center gap-x-2 md:block">
      <CauseLabel cause={answer.cause} isRefusal={answer.plainRefusal} />
      <p className="text-xs text-muted md:pl-5.25 md:leading-5">{getStatusLabel(answer)}</p>
      <p className="ml-auto text-xs whitespace-nowrap text-muted md:pl-5.25 lg:hidden">
        {formatAmounts(answer).filter(Boolean).join(" · ")}
      </p>
    </div>
  );
}

function QuestionCell({ answer }: { answer: AnswerTableRow }): ReactNode {
  return (
    <>
      <Link href={answer.href} dir="auto" className="block truncate text-left font-medium after:absolute after:inset-0">
        {answer.question || "Question not recorded"}
      </Link>
      <p className="truncate text-xs leading-5 text-muted">{answer.reason}</p>
    </>
  );
}

function FeedbackCell({ answer: { rating, comment } }: { answer: AnswerTableRow }): ReactNode {
  return (
    <div className="flex gap-1.5 text-xs leading-5 text-muted">
      {rating === "down" && <ThumbsDown size={13} aria-label="Thumbs-down" className="mt-1 text-bad" />}
      {rating === "up" && <ThumbsUp size={13} aria-label="Thumbs-up" className="mt-1" />}
      <span dir="auto" className="line-clamp-2 wrap-anywhere">
        {comment}
      </span>
    </div>
  );
}

const CLASS_NAMES = {
  head: "max-md:hidden",
  row: "max-md:grid max-md:grid-cols-1 max-md:px-4 max-md:py-2.5 max-md:first:border-0",
  cell: "align-top max-md:p-0",
};

const AMOUNT_CLASS_NAME = "w-22 text-right text-xs leading-5! whitespace-nowrap tabular-nums max-lg:hidden";

const columnHelper = createColumnHelper<Features, AnswerTableRow>();
const columns = columnHelper.columns([
  columnHelper.accessor("cause", {
    header: "Cause",
    enableSorting: false,
    meta: { className: "md:w-48" },
    cell: ({ row }) => <CauseCell answer={row.original} />,
  }),
  columnHelper.accessor("question", {
    header: "Question",
    enableSorting: false,
    cell: ({ row }) => <QuestionCell answer={row.original} />,
  }),
  columnHelper.accessor("rating", {
    header: "Feedback",
    enableSorting: false,
    meta: { className: "md:w-[16%]" },
    cell: ({ row }) => <FeedbackCell answer={row.original} />,
  }),
  columnHelper.accessor("release", {
    header: "Release, route",
    enableSorting: false,
    meta: { className: "w-36 text-xs leading-5! text-muted max-xl:hidden" },
    cell: ({ row: { original } }) => (
      <>
        <p className="truncate text-ink">{shortenLabelValue(original.release ?? "–", 17)}</p>
        <p className="truncate">{original.route}</p>
      </>
    ),
  }),
  columnHelper.accessor("durationMs", {
    id: "duration",
    header: "Latency",
    meta: { className: AMOUNT_CLASS_NAME, tooltip: "Slowest first" },
    cell: ({ row }) => formatAmounts(row.original)[0] ?? "–",
  }),
  columnHelper.accessor("cost", {
    header: "Cost",
    meta: { className: AMOUNT_CLASS_NAME, tooltip: "Most expensive first" },
    cell: ({ row }) => formatAmounts(row.original)[1] ?? "–",
  }),
  columnHelper.accessor("time", {
    header: "Time (UTC)",
    meta: { className: "w-38 text-xs leading-5! whitespace-nowrap text-muted max-md:hidden" },
    cell: ({ getValue }) => <time dateTime={getValue()}>{formatTime(getValue())}</time>,
  }),
]);

/**
 * Each link includes `filter`, which the answer's page needs for its previous and next links. With the list's `path`,
 * the headers change the order.
 */
export function AnswerTable({
  answers,
  filter,
  path,
}: {
  answers: AnswerSummary[];
  filter: SortedFilter;
  path?: string;
}): ReactNode {
  const data = useMemo(
    () => answers.map((row) => ({ ...row, href: buildHref(`/answers/${row.id}`, filter) })),
    [answers, filter],
  );
  const sort =
    path === undefined
      ? undefined
      : {
          columnId: filter.sort ?? "time",
          getHref: (columnId: string) => buildHref(path, { ...filter, sort: parseAmountSort(columnId) }),
        };
  return <DataTable label="Answers" columns={columns} rows={data} sort={sort} classNames={CLASS_NAMES} />;
}
