import { clsx } from "clsx";
import type { ReactNode } from "react";
import { Panel } from "@/components/ui/panel";
import { PromptDiff } from "@/components/evidence/prompt-diff";
import { Table } from "@/components/ui/table";
import { COST_COLUMNS, SHIFT_NAMES } from "@/lib/features/releases/comparison-text";
import type { ReleaseDifferences } from "@/lib/features/releases/differences-response";
import type { ReleaseComparison } from "@/lib/features/releases/responses";
import { SIDES } from "@/lib/features/releases/verdicts";
import { capitalizeFirst, formatReleaseLabel } from "@/lib/features/releases/wording";
import { RegressionDetails, SameQuestionsPanel } from "./examples";

interface Props {
  comparison: ReleaseComparison;
  differences: ReleaseDifferences;
}

export function ChangeSummary({ changes, sampled }: ReleaseDifferences): ReactNode {
  return (
    <ul aria-label="What changed" className="list-disc space-y-0.5 pl-4 wrap-anywhere marker:text-muted">
      {changes.map((change) => (
        <li key={change}>{change}</li>
      ))}
      {!sampled.baseline || !sampled.candidate ? (
        <li className="text-muted">One release has no stored answers, so prompts and retrieval cannot be compared.</li>
      ) : (
        !changes.length && (
          <li className="text-muted">The traces show no significant change in prompt, model, retrieval or traffic.</li>
        )
      )}
    </ul>
  );
}

export function DifferencePanels({ comparison, differences }: Props): ReactNode {
  const { facts, prompt, documents, stages, sampled } = differences;
  const releaseNames = SIDES.map((side) => formatReleaseLabel(comparison.pair[side]));
  const isReworded = prompt.some(({ change }) => change !== "same");
  const noDiffHint = prompt.length ? "Unchanged." : "Not recorded for at least one release.";
  return (
    <>
      <RegressionDetails comparison={comparison} differences={differences} />
      <div className="grid grid-cols-1 items-start gap-4 xl:grid-cols-2">
        <Panel
          title="Differences"
          hint={`Chunk statistics come from ${sampled.baseline} sampled answers of the baseline and ${sampled.candidate} of the candidate.`}
        >
          <Table
            firstNumericColumn={Infinity}
            className="wrap-anywhere"
            head={["Setting or traffic", ...releaseNames]}
            rows={facts
              .toSorted((a, b) => Number(b.changed) - Number(a.changed))
              .map((fact) => [
                <span key="name" className={clsx("block min-w-32", !fact.changed && "font-normal text-muted")}>
                  {fact.name} {fact.changed && <span className="tag bg-accent-soft text-accent">Changed</span>}
                </span>,
                ...SIDES.map((side) => (
                  <span key={side} className={clsx("block min-w-16", !fact.changed && "text-muted")}>
                    {fact[side]}
                  </span>
                )),
              ])}
          />
        </Panel>
        <div className="space-y-4">
          <Panel title="Prompt" hint={isReworded ? "The sentences that recur in each release's prompts." : noDiffHint}>
            {isReworded && <PromptDiff lines={prompt} />}
          </Panel>
          <Panel
            title="Documents"
            hint={
              documents.length
                ? "The number of sampled answers that had each document in the prompt."
                : "No significant change in which documents reach the prompt."
            }
          >
            {documents.length > 0 && (
              <Table
                firstNumericColumn={2}
                head={[
                  "Document",
                  "Change",
                  ...SIDES.map((side, index) => `${releaseNames[index]}, of ${sampled[side]}`),
                ]}
                rows={documents.map((documentShift) => [
                  <span key="name" title={documentShift.key} className="block min-w-32 wrap-anywhere">
                    {documentShift.name}
                  </span>,
                  <span key="shift" className="tag">
                    {SHIFT_NAMES[documentShift.shift]}
                  </span>,
                  documentShift.baseline,
                  documentShift.candidate,
                ])}
              />
            )}
          </Panel>
        </div>
      </div>
      <SameQuestionsPanel comparison={comparison} differences={differences} />
      <Panel
        title="Latency and tokens by stage"
        hint={
          stages.length
            ? `${releaseNames.join(" → ")}, from the sampled answers that ran each stage. The whole answer’s latency is of all answers. Tokens are means.`
            : "Not recorded in the traces."
        }
      >
        {stages.length > 0 && (
          <Table
            head={["Stage", ...COST_COLUMNS.map(({ title }) => title)]}
            rows={stages.map((row) => [
              capitalizeFirst(row.stage),
              ...COST_COLUMNS.map(({ title, text: formatValue }) => {
                const [before, after] = SIDES.map((side) => (row[side] ? formatValue(row[side]) : "–"));
                return (
                  <span key={title}>
                    {before !== after && <span className="text-muted">{before} → </span>}
                    {after}
                  </span>
                );
              }),
            ])}
          />
        )}
      </Panel>
    </>
  );
}
