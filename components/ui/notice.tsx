import { TriangleAlert } from "lucide-react";
import type { ReactNode } from "react";

export function Notice({ children }: { children: ReactNode }): ReactNode {
  return (
    <div role="note" className="flex gap-2 rounded-md bg-warn-soft px-3 py-1.5">
      <TriangleAlert size={14} className="mt-0.75 text-warn" />
      <div className="min-w-0 wrap-anywhere">{children}</div>
    </div>
  );
}
