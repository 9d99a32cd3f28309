import { ThumbsDown } from "lucide-react";
import type { ReactNode } from "react";
import { formatIntervalRange } from "@/lib/features/releases/wording";
import { formatRate } from "@/lib/shared/text/format";
import type { IntervalEstimate } from "@/lib/shared/stats/proportions";

export function RateWithInterval({ rate }: { rate: IntervalEstimate | undefined }): ReactNode {
  if (!rate) return <span className="text-muted">–</span>;
  return (
    <>
      <span className="font-medium">{formatRate(rate.value)}</span>
      <span className="block text-xs text-muted">{formatIntervalRange(rate)}</span>
    </>
  );
}

export function ThumbsDownLabel(): ReactNode {
  return (
    <span className="inline-flex items-center gap-1.5 align-top font-medium whitespace-nowrap">
      <ThumbsDown size={14} className="text-muted" /> Thumbs-down
    </span>
  );
}
