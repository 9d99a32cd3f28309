import { clsx } from "clsx";
import type { ReactNode } from "react";

/** Renders labelled values in a row, omitting falsy ones. */
export function FactList({ facts, className }: { facts: Record<string, ReactNode>; className?: string }): ReactNode {
  return (
    <dl className={clsx("flex flex-wrap gap-x-5 gap-y-2 sm:gap-x-9", className)}>
      {Object.entries(facts).map(
        ([name, value]) =>
          value && (
            <div key={name} className="max-w-full min-w-0 sm:max-w-80">
              <dt className="text-xs text-muted">{name}</dt>
              <dd className="truncate">{value}</dd>
            </div>
          ),
      )}
    </dl>
  );
}
