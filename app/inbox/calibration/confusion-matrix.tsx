import { clsx } from "clsx";
import type { ReactNode } from "react";
import { Link } from "@/components/ui/link";
import { Scroller } from "@/components/ui/scroller";
import { BAD_LABEL, GOOD_LABEL } from "@/lib/features/reviews/calibration/assess-grader";
import type { GraderView } from "@/lib/features/reviews/calibration/responses";
import { sumCellCounts } from "@/lib/shared/stats/agreement";
import { formatCount, formatNumber } from "@/lib/shared/text/format";
import { formatMatrixLabel } from "./format-matrix-label";

const MAX_LABELS = 16;

export type CellHrefBuilder = (cell: { grader: string; truth: string; said: string }) => string;

/** Rows are actual labels and columns are predicted labels. Cells on the diagonal have a darker border. */
export function ConfusionMatrix({
  grader: { id, name, noun, cells },
  cellHref,
}: {
  grader: GraderView;
  cellHref: CellHrefBuilder;
}): ReactNode {
  const countLabelAnswers = (label: string): number =>
    sumCellCounts(cells, ({ truth: actual, said: predicted }) => actual === label || predicted === label);
  const allLabels = noun
    ? [BAD_LABEL, GOOD_LABEL]
    : [...new Set(cells.flatMap(({ truth: actual, said: predicted }) => [actual, predicted]))].sort(
        (a, b) => countLabelAnswers(b) - countLabelAnswers(a),
      );
  const labels = allLabels.slice(0, MAX_LABELS);
  return (
    <Scroller label={`Confusion matrix of ${name}`} className="max-w-full">
      <table className="border-separate border-spacing-1 text-xs">
        <caption className="caption-bottom pt-0.5 text-left text-muted sm:text-right">
          {allLabels.length > labels.length && `The ${labels.length} most frequent of ${allLabels.length} labels. `}A
          number opens its answers.
        </caption>
        <thead className="text-muted">
          <tr>
            <th scope="col" className="pr-1.5 text-right align-bottom font-normal whitespace-nowrap">
              Actual ↓ Predicted →
            </th>
            {labels.map((label) => (
              <th key={label} scope="col" className="w-19 max-w-24 min-w-19 align-bottom font-medium wrap-break-word">
                {formatMatrixLabel(id, "said", label)}
              </th>
            ))}
          </tr>
        </thead>
        <tbody>
          {labels.map((actual) => {
            const rowTotal = sumCellCounts(cells, (cell) => cell.truth === actual);
            return (
              <tr key={actual}>
                <th scope="row" className="max-w-40 truncate pr-1.5 text-right font-medium text-muted">
                  {formatMatrixLabel(id, "truth", actual)}
                </th>
                {labels.map((predicted) => {
                  const count = sumCellCounts(cells, (cell) => cell.truth === actual && cell.said === predicted);
                  const backgroundColor = `color-mix(in srgb, var(--color-accent) ${count && 6 + (26 * count) / rowTotal}%, var(--color-page))`;
                  const cellClassName = clsx(
                    "grid place-items-center rounded-md border text-sm tabular-nums",
                    noun ? "h-12" : "h-8",
                    actual === predicted ? "border-ink/50" : "border-line",
                  );
                  return (
                    <td key={predicted} className="p-0">
                      {count ? (
                        <Link
                          href={cellHref({ grader: id, truth: actual, said: predicted })}
                          aria-label={`${formatCount(count, "answer")}: actual ${formatMatrixLabel(id, "truth", actual)}, predicted ${formatMatrixLabel(id, "said", predicted)}`}
                          className={clsx(cellClassName, "font-semibold hover:underline")}
                          style={{ background: backgroundColor }}
                        >
                          {formatNumber(count)}
                        </Link>
                      ) : (
                        <span className={clsx(cellClassName, "text-muted")}>0</span>
                      )}
                    </td>
                  );
                })}
              </tr>
            );
          })}
        </tbody>
      </table>
    </Scroller>
  );
}
