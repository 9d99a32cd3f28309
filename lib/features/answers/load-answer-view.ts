import type { AnswerRow } from "@/db/answers";
import type { Db } from "@/db/db";
import { readSetting } from "@/db/project-settings";
import { DIMENSIONS } from "@/db/schema";
import { pricesSetting } from "@/lib/pipeline/costs/prices-setting";
import { loadAnswer, loadCauseInputs, type LoadedAnswer } from "@/lib/pipeline/load-answer";
import { ANALYSIS_VERSION } from "@/lib/pipeline/traces/analysis";
import { extractAnswerSignals } from "@/lib/pipeline/traces/trace-scores";
import { buildAnswerView } from "@/lib/pipeline/views/answer-view";
import type { AnswerView } from "@/lib/pipeline/views/views";

/** A page reads its answer more than once, and again at each live update, so the trace is cached. */
export function loadCachedAnswer(db: Db, row: AnswerRow): Promise<LoadedAnswer | undefined> {
  // A new analysis of the same spans shows in the row's labels or its version.
  const key = JSON.stringify([row.id, row.revision, row.at, row.version, DIMENSIONS.map((name) => row[name])]);
  return loadAnswer(db, row, key);
}

/** The caller must be allowed to read `row`. A diagnosis of an earlier `ANALYSIS_VERSION` is omitted. */
export async function loadAnswerView(db: Db, row: AnswerRow): Promise<AnswerView | null> {
  const loaded = await loadCachedAnswer(db, row);
  if (!loaded) return null;
  const { answer, trace } = loaded;
  const signals = await extractAnswerSignals(db, row, trace);
  return buildAnswerView(
    { ...answer, signals: [...answer.signals, ...signals], startedAt: row.at },
    await loadCauseInputs(db, { ...row, diagnosis: row.version === ANALYSIS_VERSION ? row.diagnosis : null }),
    (await readSetting(db, row.project, pricesSetting)).prices,
  );
}
