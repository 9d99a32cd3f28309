import { estimateDifference, createProportion } from "@/lib/shared/stats/proportions";
import { computeQuantile, sumBy } from "@/lib/shared/stats/summaries";
import { formatNumber } from "@/lib/shared/text/format";
import { UNSET_LABEL, formatLabelValue } from "@/lib/shared/text/labels";
import type { ReleaseFact } from "./differences-response";
import { sumAnswers } from "./rates";
import type { AnswerSample } from "./answer-samples";
import { mapSides, type Sides } from "./verdicts";

export type FactLabel = "model" | "promptVersion" | "route";
export type LabelCounts = (Record<FactLabel | "rating", string> & { answers: number })[];

export const PROMPT_VERSION_FACT = "Prompt version";
const NOT_RECORDED = formatLabelValue(null);
/** Many facts are tested, and turns are not independent, so the confidence level is high. */
const CONFIDENCE = 0.999;
const MIN_SHIFT = 0.05;
const MAX_TESTED_ROUTES = 40;

const formatShare = (share: number): string => `${formatNumber(Math.round(1000 * share) / 10)}%`;

function buildShareFact(name: string, counts: Sides<[hits: number, total: number]>, minShift = MIN_SHIFT): ReleaseFact {
  const shares = mapSides(counts, ([hits, total]) => createProportion(hits, total));
  const { value, low, high } = estimateDifference(shares.baseline, shares.candidate, CONFIDENCE);
  const changed = (low > 0 || high < 0) && Math.abs(value) >= minShift;
  return {
    name,
    kind: "traffic",
    changed,
    ...mapSides(shares, (share) => (share.size ? formatShare(share.value) : NOT_RECORDED)),
  };
}

function rankLabelValues(counts: LabelCounts, label: FactLabel): [value: string, share: number][] {
  const total = sumAnswers(counts);
  return [...Map.groupBy(counts, (row) => row[label])]
    .map(([value, rows]): [string, number] => [value, sumAnswers(rows) / total])
    .sort((a, b) => b[1] - a[1]);
}

function buildLabelFact(name: string, label: FactLabel, counts: Sides<LabelCounts>): ReleaseFact {
  // Small talk and errors call no model, so they carry neither label.
  const valueShares = mapSides(counts, (rows) =>
    rankLabelValues(
      rows.filter((row) => row[label] !== UNSET_LABEL),
      label,
    ),
  );
  const hasShareDrop = (side: typeof valueShares.baseline, other: typeof side): boolean => {
    const otherShares = new Map(other);
    return side.some(([value, share]) => share - (otherShares.get(value) ?? 0) > 0.25);
  };
  return {
    name,
    kind: "setting",
    changed:
      hasShareDrop(valueShares.baseline, valueShares.candidate) ||
      hasShareDrop(valueShares.candidate, valueShares.baseline),
    ...mapSides(valueShares, (values) => {
      const shown = values
        .slice(0, 3)
        .map(([value, share]) => (share < 1 ? `${value} (${formatShare(share)})` : value));
      return shown.join(", ") || NOT_RECORDED;
    }),
  };
}

/** From the counts of all answers. */
export function buildCountedFacts(counts: Sides<LabelCounts>): ReleaseFact[] {
  if (!counts.baseline.length || !counts.candidate.length) return [];
  const countMatching = (predicate: (row: LabelCounts[number]) => boolean): Sides<[number, number]> =>
    mapSides(counts, (rows) => [sumAnswers(rows, predicate), sumAnswers(rows)]);
  const routes = rankLabelValues([...counts.baseline, ...counts.candidate], "route").filter(
    ([route]) => route !== UNSET_LABEL,
  );
  return [
    buildLabelFact("Model", "model", counts),
    buildLabelFact(PROMPT_VERSION_FACT, "promptVersion", counts),
    ...routes
      .slice(0, MAX_TESTED_ROUTES)
      .map(([route]) =>
        buildShareFact(
          `Route ${route}`,
          countMatching((row) => row.route === route),
        ),
      )
      .filter(({ changed }, rank) => changed || rank < 6),
    buildShareFact(
      "Answers with a vote",
      countMatching(({ rating }) => rating !== UNSET_LABEL),
      0.01,
    ),
  ];
}

/** A mean counts as changed if it moves by more than 20% and more than four standard errors. */
function buildMeanFact(name: string, unit: string, values: Sides<number[]>): ReleaseFact[] {
  if (!values.baseline.length || !values.candidate.length) return [];
  const { baseline, candidate } = mapSides(values, (items) => {
    const mean = sumBy(items, (value) => value) / items.length;
    return { mean, variance: sumBy(items, (value) => (value - mean) ** 2) / items.length ** 2 };
  });
  const shift = Math.abs(candidate.mean - baseline.mean);
  const changed = shift > Math.max(Math.abs(baseline.mean) / 5, 4 * Math.sqrt(baseline.variance + candidate.variance));
  const formatMean = ({ mean }: typeof baseline): string => formatNumber(mean < 100 ? mean : Math.round(mean)) + unit;
  return [{ name, kind: "setting", changed, ...mapSides({ baseline, candidate }, formatMean) }];
}

/** Facts for the attributes that are constant within each release and differ between them. */
function buildSettingFacts(samples: Sides<AnswerSample[]>): ReleaseFact[] {
  const keys = new Set([...samples.baseline, ...samples.candidate].flatMap(({ settings }) => Object.keys(settings)));
  return [...keys]
    .flatMap((name): ReleaseFact[] => {
      const { baseline, candidate } = mapSides(samples, (items) => {
        const values = items.flatMap(({ settings }) => (Object.hasOwn(settings, name) ? settings[name]! : []));
        if (!values.length) return NOT_RECORDED;
        const medianValue = values.toSorted()[values.length >> 1];
        const medianCount = values.filter((value) => value === medianValue).length;
        return medianCount >= Math.max(3, 0.9 * values.length, items.length / 2) ? medianValue : undefined;
      });
      const changed = baseline !== undefined && candidate !== undefined && baseline !== candidate;
      return changed ? [{ name, kind: "setting", changed, baseline, candidate }] : [];
    })
    .slice(0, 20);
}

/** From a sample of each side. */
export function buildSampledFacts(samples: Sides<AnswerSample[]>): ReleaseFact[] {
  if (!samples.baseline.length || !samples.candidate.length) return [];
  const collectValues = (value: (sample: AnswerSample) => number | null | undefined): Sides<number[]> =>
    mapSides(samples, (items) => items.flatMap((sample) => value(sample) ?? []));
  const buildFlagFact = (name: string, flag: "isOutdated" | "isFollowUp" | "isCutOff" | "hasFailedStep"): ReleaseFact =>
    buildShareFact(
      name,
      mapSides(samples, (items) => [items.filter((sample) => sample[flag]).length, items.length]),
    );
  const failureFacts = [
    buildFlagFact("Answers cut off by the token limit", "isCutOff"),
    buildFlagFact("Answers with a failed step", "hasFailedStep"),
  ];
  return [
    ...failureFacts.flatMap((fact): ReleaseFact[] => (fact.changed ? [{ ...fact, kind: "setting" }] : [])),
    ...buildMeanFact(
      "Chunks retrieved",
      "",
      collectValues(({ chunks, dropped }) => chunks.length + dropped.length),
    ),
    ...buildMeanFact(
      "Chunks kept",
      "",
      collectValues(({ chunks }) => chunks.length),
    ),
    ...buildMeanFact(
      "Chunk length",
      " characters",
      collectValues(({ chunks }) =>
        computeQuantile(
          chunks.map(({ length }) => length),
          0.5,
        ),
      ),
    ),
    ...buildMeanFact(
      "Age of the top chunk",
      " days",
      collectValues(({ chunks }) => chunks[0]?.age),
    ),
    { ...buildFlagFact("Old versions ranked first", "isOutdated"), kind: "setting" },
    ...buildSettingFacts(samples),
    buildFlagFact("Follow-up questions", "isFollowUp"),
  ];
}
