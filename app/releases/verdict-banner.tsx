import { clsx } from "clsx";
import { CircleEqual, TrendingDown, TrendingUp } from "lucide-react";
import type { ReactNode } from "react";
import type { ReleaseComparison } from "@/lib/features/releases/responses";

export const COMPARISON_VERDICT_STYLES = {
  worse: { label: "Worse", icon: TrendingUp, textClass: "text-bad", backgroundClass: "bg-bad-soft" },
  better: { label: "Better", icon: TrendingDown, textClass: "text-good", backgroundClass: "bg-good-soft" },
  unclear: { label: "Not significant", icon: CircleEqual, textClass: "text-muted", backgroundClass: "bg-subtle" },
};

export function VerdictBanner({
  comparison,
  children,
}: {
  comparison: ReleaseComparison;
  children: ReactNode;
}): ReactNode {
  const { icon: Icon, textClass, backgroundClass } = COMPARISON_VERDICT_STYLES[comparison.verdict];
  return (
    <section aria-label="Verdict" className="card flex gap-3 p-4">
      <span
        className={clsx("grid size-8 shrink-0 place-items-center rounded-md max-sm:hidden", textClass, backgroundClass)}
      >
        <Icon size={18} />
      </span>
      <div className="min-w-0 flex-1 space-y-2 sm:pt-1">
        <p className="text-base font-semibold wrap-anywhere">{comparison.sentence}</p>
        {children}
      </div>
    </section>
  );
}
