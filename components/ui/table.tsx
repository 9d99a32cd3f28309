// A client component, so that the page's payload has the cells' contents without the markup around each.
"use client";

import type { ReactNode } from "react";
import { Scroller } from "./scroller";

interface Props {
  head: ReactNode[];
  rows: ReactNode[][];
  /** Columns from this index on are right-aligned. */
  firstNumericColumn?: number;
  className?: string;
}

/** A small table for a panel. Its first column contains the row headers. */
export function Table({ head, rows, firstNumericColumn = 1, className }: Props): ReactNode {
  const getAlignmentClass = (column: number): string =>
    column >= firstNumericColumn ? "text-right whitespace-nowrap tabular-nums" : "";
  return (
    // oxlint-disable-next-line jsx-a11y/prefer-tag-over-role -- Its panel is the landmark, and this is no form.
    <Scroller label="Table" role="group" className={className}>
      <table className="data-table">
        <thead>
          <tr>
            {head.map((title, column) => (
              <th key={column} scope="col" className={getAlignmentClass(column)}>
                {title}
              </th>
            ))}
          </tr>
        </thead>
        <tbody>
          {rows.map(([name, ...cells], row) => (
            <tr key={row} className="hover:bg-subtle/70">
              <th scope="row" className="font-medium">
                {name}
              </th>
              {cells.map((cell, column) => (
                <td key={column} className={getAlignmentClass(column + 1)}>
                  {cell}
                </td>
              ))}
            </tr>
          ))}
        </tbody>
      </table>
    </Scroller>
  );
}
