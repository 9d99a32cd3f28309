import { mergeTraceData, type TraceData } from "./exported-span";

/** Splits `data` by trace id. */
export function splitByTrace({ spans, scores }: TraceData): Map<string, TraceData> {
  const traces = new Map<string, TraceData>();
  const getTrace = (traceId: string): TraceData => traces.getOrInsert(traceId, { spans: [], scores: [] });
  for (const span of spans) getTrace(span.traceId).spans.push(span);
  for (const score of scores) getTrace(score.traceId).scores.push(score);
  return traces;
}

/**
 * Returns a function that takes each record's data and returns the traces that it completes. `recordCounts` has the
 * number of records of each trace, from an earlier pass, so only unfinished traces stay in memory.
 */
export function createTraceGrouper(recordCounts: ReadonlyMap<string, number>): (data: TraceData) => TraceData[] {
  const pending = new Map<string, TraceData[]>();
  return (data) =>
    [...splitByTrace(data)].flatMap(([traceId, part]) => {
      const parts = pending.getOrInsert(traceId, []);
      if (parts.push(part) !== recordCounts.get(traceId)) return [];
      pending.delete(traceId);
      return mergeTraceData(parts);
    });
}
