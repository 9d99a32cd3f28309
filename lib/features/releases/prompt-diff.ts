import { computeQuantile } from "@/lib/shared/stats/summaries";
import type { PromptLine } from "./differences-response";
import { mapSides, type Sides } from "./verdicts";

/**
 * A sentence in at least this share of prompts is part of the template, possibly of one route. A rarer one is a
 * filled-in value.
 */
const MIN_TEMPLATE_SHARE = 0.15;
/** A sentence counts as absent from a side only if the probability of missing it by chance is at most this. */
const MAX_ABSENCE_PROBABILITY = 0.002;

/**
 * The template behind two sets of rendered prompts, as a diff. Each prompt is a list of sentences. Empty when either
 * side recorded none. A sentence that only moved is the same.
 */
export function diffPrompts(prompts: Sides<string[][]>): PromptLine[] {
  const recorded = mapSides(prompts, (sidePrompts) => sidePrompts.filter(({ length }) => length));
  if (!recorded.baseline.length || !recorded.candidate.length) return [];
  const { baseline, candidate } = mapSides(recorded, (sidePrompts) => {
    const uses = Map.groupBy(
      sidePrompts.flatMap((sentences) => [...new Set(sentences)].map((text, position) => ({ text, place: position }))),
      ({ text }) => text,
    );
    const getShare = (text: string): number => (uses.get(text)?.length ?? 0) / sidePrompts.length;
    return {
      size: sidePrompts.length,
      share: getShare,
      common: [...uses].flatMap(([text, { length }]) =>
        getShare(text) >= MIN_TEMPLATE_SHARE && length >= Math.min(2, sidePrompts.length) ? text : [],
      ),
      place: (text: string) => computeQuantile(uses.get(text)?.map(({ place: position }) => position) ?? [], 0.5),
    };
  });
  const isOnlyIn = (side: typeof baseline, other: typeof baseline, text: string): boolean =>
    other.share(text) <= side.share(text) / 20 &&
    (1 - side.share(text)) ** Math.min(side.size, other.size) <= MAX_ABSENCE_PROBABILITY;
  return [...new Set([...baseline.common, ...candidate.common])]
    .flatMap((text): (PromptLine & { place: number })[] => {
      // Half a position earlier, so that a removed sentence comes before the one that replaced it.
      if (isOnlyIn(baseline, candidate, text)) return [{ text, change: "removed", place: baseline.place(text)! - 0.5 }];
      if (isOnlyIn(candidate, baseline, text)) return [{ text, change: "added", place: candidate.place(text)! }];
      const isShared = baseline.share(text) > 0 && candidate.share(text) > 0;
      return isShared ? [{ text, change: "same", place: candidate.place(text)! }] : [];
    })
    .sort((a, b) => a.place - b.place)
    .map(({ text, change }) => ({ text, change }));
}
