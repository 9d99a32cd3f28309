import { type ReactNode, useState } from "react";
import { formatCount } from "@/lib/shared/text/format";

/** Returns the number of chunks to render, and a "Show all" button while `total` exceeds `initialCount`. */
export function useShowAll(total: number, initialCount: number): [shown: number, button: ReactNode] {
  const [isExpanded, setIsExpanded] = useState(false);
  if (isExpanded || total <= initialCount) return [total, null];
  return [
    initialCount,
    <button
      key="all"
      className="w-full border-t py-2 font-medium text-accent -outline-offset-2 hover:bg-subtle"
      onClick={() => setIsExpanded(true)}
    >
      Show all {formatCount(total, "chunk")}
    </button>,
  ];
}
