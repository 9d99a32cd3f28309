// oxlint-disable jsx-a11y/control-has-associated-label -- the rule cannot see the text that FlexRender renders.
import { type ColumnDef, rowSortingFeature, tableFeatures, useTable } from "@tanstack/react-table";
import { clsx } from "clsx";
import { ArrowDown } from "lucide-react";
import { type ReactNode, useMemo } from "react";
import { Link } from "./link";

const features = tableFeatures({
  rowSortingFeature,
  columnMeta: {} as { className?: string; tooltip?: string; isRowHeader?: boolean },
});

export type Features = typeof features;

interface Props<Row extends { id: string }> {
  label: string;
  columns: ColumnDef<Features, Row>[];
  rows: Row[];
  /** The server sorts `rows`, descending by `columnId`. The header of each accessor column links to its own order. */
  sort?: { columnId: string; getHref: (columnId: string) => string };
  classNames?: { head?: string; row?: string; cell?: string };
}

export function DataTable<Row extends { id: string }>({
  label,
  columns,
  rows,
  sort,
  classNames,
}: Props<Row>): ReactNode {
  const sortColumnId = sort?.columnId;
  const sorting = useMemo(() => (sortColumnId ? [{ id: sortColumnId, desc: true }] : []), [sortColumnId]);
  const table = useTable({
    features,
    columns,
    data: rows,
    getRowId: ({ id }) => id,
    manualSorting: true,
    state: { sorting },
  });
  return (
    <table aria-label={label} className="data-table table-fixed">
      <thead className={classNames?.head}>
        <tr>
          {table.getLeafHeaders().map((header) => {
            const { column } = header;
            const { className, tooltip } = column.columnDef.meta ?? {};
            const title = <table.FlexRender header={header} />;
            return (
              <th
                key={header.id}
                scope="col"
                aria-sort={column.getIsSorted() ? "descending" : undefined}
                className={className}
              >
                {sort && column.getCanSort() ? (
                  <Link
                    href={sort.getHref(column.id)}
                    title={tooltip}
                    className="inline-flex items-center gap-1 hover:text-ink"
                  >
                    {column.getIsSorted() && <ArrowDown size={12} />} {title}
                  </Link>
                ) : (
                  title
                )}
              </th>
            );
          })}
        </tr>
      </thead>
      <tbody>
        {table.getRowModel().rows.map((row) => (
          <tr key={row.id} className={clsx("relative hover:bg-subtle/70", classNames?.row)}>
            {row.getAllCells().map((cell) => {
              const { className, isRowHeader } = cell.column.columnDef.meta ?? {};
              const Cell = isRowHeader ? "th" : "td";
              return (
                <Cell
                  key={cell.id}
                  scope={isRowHeader ? "row" : undefined}
                  className={clsx(classNames?.cell, className)}
                >
                  <table.FlexRender cell={cell} />
                </Cell>
              );
            })}
          </tr>
        ))}
      </tbody>
    </table>
  );
}
