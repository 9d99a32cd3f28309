import type { ReactNode } from "react";
import { ChangeSummary } from "@/app/releases/compare/differences";
import { PromptDiff } from "@/components/evidence/prompt-diff";
import { Link } from "@/components/ui/link";
import { Panel } from "@/components/ui/panel";
import { compareReleases, explainComparison } from "@/lib/features/releases/compare-releases";
import type { ReleasePair } from "@/lib/features/releases/pair";
import { buildHref } from "@/lib/shared/text/build-href";
import { shortenLabelValue } from "@/lib/shared/text/labels";

/** What changed in the release in which a group began or became more frequent. */
export async function OnsetChanges({ pair }: { pair: ReleasePair }): Promise<ReactNode> {
  const differences = await explainComparison(await compareReleases(pair));
  return (
    <Panel
      title={`What changed in ${shortenLabelValue(pair.candidate, 24)}`}
      hint={`This problem began or grew there, after ${shortenLabelValue(pair.baseline, 24)}`}
      actions={
        <Link href={buildHref("/releases/compare", pair)} className="link">
          Compare the releases
        </Link>
      }
    >
      <div className="px-4 py-3">
        <ChangeSummary {...differences} />
      </div>
      {differences.prompt.some(({ change }) => change !== "same") && (
        <div className="border-t">
          <PromptDiff lines={differences.prompt} />
        </div>
      )}
    </Panel>
  );
}
