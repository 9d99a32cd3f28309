import type { ReactNode } from "react";
import { PromptDiff } from "@/components/evidence/prompt-diff";
import { getPromptChange } from "@/lib/features/releases/compare-releases";
import { truncateMiddle } from "@/lib/shared/text/format";

export async function PromptChange({ answerId }: { answerId: string }): Promise<ReactNode> {
  const change = (await getPromptChange(answerId))?.change;
  if (!change) return null;
  const noun = change.of === "release" ? "release" : "version";
  const baselineLabel = `${noun} ${truncateMiddle(change.baseline, 40)}`;
  const isReworded = change.lines.some((line) => line.change !== "same");
  return (
    <div className="border-t">
      <h3 className="caption px-4 pt-2.5 last:pb-2.5">
        {isReworded ? `Changed since ${baselineLabel}` : `Unchanged since ${baselineLabel}`}
      </h3>
      {isReworded && <PromptDiff lines={change.lines} />}
    </div>
  );
}
