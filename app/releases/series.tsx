import type { ReactNode } from "react";
import { CAUSE_DISPLAY, CauseLabel } from "@/components/evidence/causes";
import { LLM_CHECKER } from "@/lib/diagnosis/diagnoser";
import type { Cause } from "@/lib/diagnosis/diagnosis";
import { CHARTED_CAUSES, type ChartedCause } from "@/lib/features/releases/rates";
import type { MixFigures } from "@/lib/features/releases/responses";
import type { IntervalEstimate } from "@/lib/shared/stats/proportions";
import { type AnswerFilter, LEXICAL_CHECKER } from "@/lib/pipeline/views/filter";
import { ThumbsDownLabel } from "./rate";

export interface RateSeries {
  cause?: ChartedCause;
  name: string;
  title: ReactNode;
  color: string;
  /** Selects the answers that `count` counts. */
  getFilter: (mix: MixFigures) => AnswerFilter;
  count: (mix: MixFigures) => number;
  denominatorKey: "diagnosed" | "answers";
  rate: (mix: MixFigures) => IntervalEstimate;
}

/** The answer list cannot filter by the LLM's sample, so its rates link to the answers with that working cause. */
export function buildMeasuredFilter(checkerId: string, cause: Cause): AnswerFilter {
  if (checkerId === LLM_CHECKER) return { cause };
  return checkerId === LEXICAL_CHECKER ? { wordCause: cause } : { checker: checkerId, measured: cause };
}

/** The rates by measured cause, which a comparison shows too. */
export const MEASURED_SERIES = CHARTED_CAUSES.map((cause): RateSeries & { cause: ChartedCause } => ({
  cause,
  name: CAUSE_DISPLAY[cause].label,
  title: <CauseLabel cause={cause} />,
  color: CAUSE_DISPLAY[cause].color,
  getFilter: ({ checkerId }) => buildMeasuredFilter(checkerId, cause),
  count: ({ measured }) => measured[cause].count,
  denominatorKey: "diagnosed",
  rate: ({ measured }) => measured[cause],
}));

export const RATE_SERIES: RateSeries[] = [
  ...MEASURED_SERIES,
  {
    name: "Thumbs-down",
    title: <ThumbsDownLabel />,
    color: "var(--color-muted)",
    getFilter: () => ({ rating: "down" }),
    count: ({ thumbsDown }) => thumbsDown,
    denominatorKey: "answers",
    rate: ({ thumbsDownRate }) => thumbsDownRate,
  },
];
