/** Formats `rows` as aligned columns. Those in `leftAlignedIndexes` are left-aligned, and the others right-aligned. */
export function formatColumns(rows: string[][], leftAlignedIndexes = [0]): string {
  const widths = (rows[0] ?? []).map((_, index) =>
    rows.reduce((maxWidth, row) => Math.max(maxWidth, row[index]?.length ?? 0), 0),
  );
  const padCell = (cell: string, index: number): string =>
    leftAlignedIndexes.includes(index) ? cell.padEnd(widths[index]!) : cell.padStart(widths[index]!);
  return rows.map((row) => row.map(padCell).join("  ").trimEnd()).join("\n");
}
