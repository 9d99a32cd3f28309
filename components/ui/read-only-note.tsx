import { clsx } from "clsx";
import { Lock } from "lucide-react";
import type { ReactNode } from "react";

/** Replaces controls that the caller may not use. `children` names the required role. */
export function ReadOnlyNote({ className, children }: { className?: string; children: ReactNode }): ReactNode {
  return (
    <p className={clsx("flex items-center gap-1.5 text-xs text-muted", className)}>
      <Lock size={12} /> {children}
    </p>
  );
}
