// A client component, so that the page's payload has the mixes as one string, and no table cell or chart point.
"use client";

import { type ReactNode, useMemo } from "react";
import type { FailureMix } from "@/lib/features/releases/responses";
import { isLabelSplit, SPLIT_NAMES, type MixSplit } from "@/lib/features/releases/splits";
import { parseJsonText, type JsonText } from "@/lib/shared/json-text";
import { CountsPanel, OutcomesPanels, ReviewedPanels } from "./count-tables";
import { MixBars } from "./mix-bars";
import type { MixRow } from "./mix-rows";
import { buildTrendBuckets, Trends } from "./trends";
import { UsagePanel } from "./usage-panel";

interface Props {
  json: JsonText<{ rows: MixRow[]; trendMixes: FailureMix[] }>;
  split: MixSplit;
  hasTrends: boolean;
  /** Whether there are values before the first of `trendMixes`. */
  hasOlderValues: boolean;
}

/** The charts and tables of the overview. */
export function MixPanels({ json, split, hasTrends, hasOlderValues }: Props): ReactNode {
  const { rows, trendMixes } = useMemo(() => parseJsonText(json), [json]);
  const buckets = buildTrendBuckets(trendMixes, split);
  const noun = SPLIT_NAMES[split];
  return (
    <>
      {hasTrends && <Trends buckets={buckets} isTruncated={hasOlderValues || buckets[0]?.mix !== trendMixes[0]} />}
      {isLabelSplit(split) && <MixBars rows={rows} />}
      <UsagePanel rows={rows} noun={noun} buckets={buckets} />
      <CountsPanel rows={rows} noun={noun} hasDateColumn={isLabelSplit(split)} />
      <ReviewedPanels rows={rows} noun={noun} />
      <OutcomesPanels rows={rows} noun={noun} />
    </>
  );
}
