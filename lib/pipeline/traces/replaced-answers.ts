import { selectAnswersById, selectAnswersByTrace, selectInputDigests, type AnswerRow } from "@/db/answers";
import type { Db } from "@/db/db";
import type { AnalysisResult } from "./analysis";

export interface Replacement extends AnalysisResult {
  /** The stored rows that the analysis replaces, oldest first. */
  previous: AnswerRow[];
  /** The ids of the trace's other stored rows. */
  unchangedIds: string[];
}

async function buildPartialReplacement(db: Db, analysis: AnalysisResult): Promise<Replacement | undefined> {
  const digests = new Set<string | null>(analysis.unchangedDigests);
  const previous: AnswerRow[] = [];
  const unchangedIds: string[] = [];
  for (const { id, inputDigest } of await selectInputDigests(db, analysis.traceId))
    if (digests.has(inputDigest)) unchangedIds.push(id);
    else previous.push(...(await selectAnswersById(db, id)));
  if (unchangedIds.length < digests.size) return undefined;
  return { ...analysis, previous: previous.sort((a, b) => a.at - b.at), unchangedIds };
}

/** Omits an analysis if a row in its `unchangedDigests` has been replaced since the analysis read it. */
export async function loadReplacements(db: Db, analyses: AnalysisResult[]): Promise<Replacement[]> {
  const rowsByTrace = await selectAnswersByTrace(
    db,
    analyses.flatMap(({ traceId, unchangedDigests }) => (unchangedDigests?.length ? [] : traceId)),
  );
  const replacements: Replacement[] = [];
  for (const analysis of analyses) {
    const replacement = analysis.unchangedDigests?.length
      ? await buildPartialReplacement(db, analysis)
      : { ...analysis, previous: rowsByTrace.get(analysis.traceId) ?? [], unchangedIds: [] };
    if (replacement) replacements.push(replacement);
  }
  return replacements;
}
