import { ArrowUpDown, Ban, CircleCheck, CircleDashed, Contrast } from "lucide-react";
import type { ReactNode } from "react";
import type { CountedRate, GraderView } from "@/lib/features/reviews/calibration/responses";
import type { AgreementEstimate } from "@/lib/shared/stats/agreement";
import { formatNumber } from "@/lib/shared/text/format";
import { type CellHrefBuilder, ConfusionMatrix } from "./confusion-matrix";

const GRADER_VERDICT_STYLES = {
  well: { label: "Separates well", icon: CircleCheck, colorClass: "bg-good-soft text-good" },
  partly: { label: "Better than chance", icon: Contrast, colorClass: "bg-warn-soft text-warn" },
  nothing: { label: "No better than chance", icon: Ban, colorClass: "bg-bad-soft text-bad" },
  inverted: { label: "Inverted", icon: ArrowUpDown, colorClass: "bg-bad-soft text-bad" },
  too_few: { label: "Insufficient data", icon: CircleDashed, colorClass: "" },
};

const formatPercentage = (ratio: number): string => `${formatNumber(100 * ratio)}%`;

function FlagRate({
  name,
  rate: { value, interval, count, of: totalCount },
}: {
  name: string;
  rate: CountedRate;
}): ReactNode {
  const [low, high] = [`${100 * interval.low}%`, `${100 * (1 - interval.high)}%`];
  return (
    <div className="grid grid-cols-[1fr_auto] items-center gap-x-3 gap-y-1">
      <span>
        {name} <b className="font-semibold tabular-nums">{totalCount ? formatPercentage(value) : "–"}</b>
      </span>
      <span className="text-xs text-muted tabular-nums">
        {totalCount
          ? `${formatNumber(count)} of ${formatNumber(totalCount)} · ${formatPercentage(interval.low)} to ${formatPercentage(interval.high)}`
          : "none yet"}
      </span>
      <div aria-hidden className="relative col-span-2 h-2.5 rounded-xs bg-subtle">
        <div className="h-full rounded-xs bg-accent/45" style={{ width: `${100 * value}%` }} />
        {totalCount > 0 && (
          <div
            className="absolute inset-y-0.5 flex items-center border-x border-ink"
            style={{ left: low, right: high }}
          >
            <div className="h-px w-full bg-ink" />
          </div>
        )}
      </div>
    </div>
  );
}

function EstimateStat({
  name,
  hint,
  estimate,
  format,
}: {
  name: string;
  hint: string;
  estimate: AgreementEstimate | null;
  format: (value: number) => string;
}): ReactNode {
  const { value, interval } = estimate ?? {};
  return (
    <div title={hint}>
      <dt className="text-xs text-muted">{name}</dt>
      <dd className="tabular-nums">
        <b className="font-semibold">{value === undefined ? "–" : format(value)}</b>{" "}
        {interval && (
          <span className="text-xs text-muted">{`${format(interval.low)} to ${format(interval.high)}`}</span>
        )}
      </dd>
    </div>
  );
}

export function GraderCard({ grader, cellHref }: { grader: GraderView; cellHref: CellHrefBuilder }): ReactNode {
  const { name, rule, noun, summary, n, flagRates, agreement, kappa, balancedAccuracy } = grader;
  const { label, icon: Icon, colorClass } = GRADER_VERDICT_STYLES[grader.verdict];
  return (
    <section aria-label={name} className="card flex flex-wrap items-start justify-between gap-x-10 gap-y-4 p-4">
      <div className="max-w-2xl min-w-0 grow basis-96 space-y-3">
        <div>
          <div className="flex flex-wrap items-center gap-2">
            <h2 className="text-base font-semibold wrap-anywhere">{name}</h2>
            <span className={`tag ${colorClass}`}>
              <Icon size={12} /> {label}
            </span>
          </div>
          <p className="mt-1 text-base">{summary}</p>
          <p className="text-xs text-muted">{rule}</p>
        </div>
        {flagRates && <FlagRate name={`Flag rate on bad ${noun}`} rate={flagRates.bad} />}
        {flagRates && <FlagRate name={`Flag rate on good ${noun}`} rate={flagRates.good} />}
        <dl className="flex flex-wrap gap-x-7 gap-y-2">
          <EstimateStat
            name="Answers"
            hint="Answers with both a prediction and a ground-truth label"
            estimate={{ value: n, interval: null }}
            format={formatNumber}
          />
          <EstimateStat
            name="Agreement"
            hint="Can be high by chance when the labels are imbalanced"
            estimate={agreement}
            format={formatPercentage}
          />
          <EstimateStat
            name="Balanced accuracy"
            hint="Mean recall over the actual labels"
            estimate={balancedAccuracy}
            format={formatPercentage}
          />
          <EstimateStat
            name="Cohen’s kappa"
            hint="0 is chance, and 1 is full agreement"
            estimate={kappa}
            format={(value) => (Math.round(100 * value) / 100).toFixed(2)}
          />
        </dl>
      </div>
      <ConfusionMatrix grader={grader} cellHref={cellHref} />
    </section>
  );
}
