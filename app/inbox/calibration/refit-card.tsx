import type { ReactNode } from "react";
import { Table } from "@/components/ui/table";
import type { LayerScores, RefitReport } from "@/lib/pipeline/refit/evaluate-refit";
import { formatCount, formatNumber } from "@/lib/shared/text/format";

const SUMMARIES: Record<RefitReport["state"], string> = {
  in_use:
    "The local model’s last layer is refitted to this project’s labels, because cross-validation shows it better.",
  too_few_labels: "The local model can learn from this project’s reviews and LLM verdicts. It still needs:",
  not_better: "The refit’s gain could be noise, so the default layer stays. It is tested again as labels accumulate.",
  blames_good_answers:
    "The refit blames more good answers, so the default layer stays. It is tested again as labels accumulate.",
};

const MISSING_LABEL_TEXTS: [keyof RefitReport["missingLabels"], string][] = [
  ["total", "in total"],
  ["bad", "on bad answers"],
  ["unflaggedGood", "on good answers with no flag or complaint; a blind sample gives these"],
];

const SCORE_NAMES: [keyof LayerScores, string][] = [
  ["accuracy", "Accuracy"],
  ["goodAnswersBlamed", "Good answers blamed"],
  ["badAnswersIdentified", "Bad answers with the right cause"],
];

export function RefitCard({ refit }: { refit: RefitReport }): ReactNode {
  const { state, labels, missingLabels, before, after } = refit;
  const isInUse = state === "in_use";
  return (
    <section aria-label="Refit" className="card flex flex-wrap items-start justify-between gap-x-10 gap-y-4 p-4">
      <div className="max-w-2xl min-w-0 grow basis-96 space-y-1">
        <div className="flex flex-wrap items-center gap-2">
          <h2 className="text-base font-semibold">Refit for this project</h2>
          <span className={isInUse ? "tag bg-good-soft text-good" : "tag"}>{isInUse ? "In use" : "Not in use"}</span>
        </div>
        <p className="text-base">{SUMMARIES[state]}</p>
        {state === "too_few_labels" && (
          <ul className="list-disc pl-5">
            {MISSING_LABEL_TEXTS.filter(([key]) => missingLabels[key] > 0).map(([key, text]) => (
              <li key={key}>{`${formatCount(missingLabels[key], "more label")} ${text}`}</li>
            ))}
          </ul>
        )}
        <p className="text-xs text-muted">
          {`Labels: ${formatCount(labels.reviews, "review")} and ${formatCount(labels.llmVerdicts, "LLM verdict")} on distinct answers whose cause the local model decided, from all releases and environments.`}
          {after && " Scores are cross-validated and weighted to the project’s traffic."}
          {isInUse &&
            " The refit was trained on the reviews below, so the diagnosis’s agreement with them is optimistic."}
        </p>
      </div>
      {before && after && (
        <Table
          head={["Score", "Before", "After"]}
          rows={SCORE_NAMES.map(([key, name]) => [
            name,
            ...[before, after].map((scores) => `${formatNumber(Math.round(1000 * scores[key]) / 10)}%`),
          ])}
        />
      )}
    </section>
  );
}
