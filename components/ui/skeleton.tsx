import type { ReactNode } from "react";

export function Skeleton({ label, rows = 8 }: { label: string; rows?: number }): ReactNode {
  return (
    <output aria-label={label} className="block divide-y motion-safe:animate-pulse">
      {Array.from({ length: rows }, (_, row) => (
        <span key={row} className="flex items-center gap-6 px-4 py-5">
          <span className="h-3 w-28 rounded bg-line" />
          <span className="h-3 rounded bg-line" style={{ width: `${30 + ((row * 17) % 30)}%` }} />
          <span className="ml-auto h-3 w-20 rounded bg-line" />
        </span>
      ))}
    </output>
  );
}
