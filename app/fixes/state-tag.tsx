import { CircleCheck, RotateCcw } from "lucide-react";
import type { ReactNode } from "react";
import type { FixGroup } from "@/lib/features/fixes/responses";
import { shortenLabelValue } from "@/lib/shared/text/labels";

export function StateTag({ group: { state, reopenedIn } }: { group: FixGroup }): ReactNode {
  if (state === "open") return null;
  return state === "fixed" ? (
    <span className="tag bg-good-soft text-good">
      <CircleCheck size={12} /> Fixed
    </span>
  ) : (
    <span className="tag bg-bad-soft text-bad">
      <RotateCcw size={12} /> Reopened{reopenedIn && ` in ${shortenLabelValue(reopenedIn, 16)}`}
    </span>
  );
}
