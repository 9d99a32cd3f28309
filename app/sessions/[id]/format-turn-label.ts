import { formatNumber } from "@/lib/shared/text/format";

/** Names the turn at `index` in a page of a session. A page with no `offset` cannot number its turns. */
export function formatTurnLabel(offset: number | null, index: number): string {
  return offset === null ? "Turn" : `Turn ${formatNumber(offset + index + 1)}`;
}
