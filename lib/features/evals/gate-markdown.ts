import { formatCodeSpan } from "@/lib/shared/text/markdown";
import type { GateReport } from "./gate-report";

/** A pull request comment is limited to 65,536 characters. */
const MAX_LISTED_CASES = 15;

export function formatGateMarkdown({ headline, checkers, table, sections }: GateReport): string {
  const [headerRow = [], ...rows] = table;
  const separatorRow = headerRow.map((_, column) => (column % 5 ? "--:" : "---"));
  const lines = rows.length ? [headerRow, separatorRow, ...rows].map((cells) => `| ${cells.join(" | ")} |`) : [];
  const lists = sections.map(({ title, cases }) => {
    const items = cases
      .slice(0, MAX_LISTED_CASES)
      .map(({ name, reason }) => `- ${formatCodeSpan(name, 240)}\\\n  ${formatCodeSpan(reason, 400)}`);
    const overflowLines = cases.length > MAX_LISTED_CASES ? [`- and ${cases.length - MAX_LISTED_CASES} more`] : [];
    return [`### ${title}\n`, ...items, ...overflowLines].join("\n");
  });
  return `${["## ragcause gate", headline.replace(/^[^.]+\./, "**$&**"), `Diagnosed by: ${formatCodeSpan(checkers, 400)}.`, lines.join("\n"), ...lists].join("\n\n")}\n`;
}
