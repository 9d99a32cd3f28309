import { setImmediate } from "node:timers/promises";
import { LRUCache } from "lru-cache";
import type { Db } from "@/db/db";
import { selectLlmCause } from "@/db/judge";
import { selectGroundTruthAnswers, selectReviewedAnswers, type KnownAnswer } from "@/db/known-answers";
import { getSetting } from "@/db/settings";
import { loadAnswer } from "@/lib/pipeline/load-answer";
import { countLabels, type RefitReport } from "@/lib/pipeline/refit/evaluate-refit";
import { readRefit } from "@/lib/pipeline/refit/refit-setting";
import { extractAnswerSignals } from "@/lib/pipeline/traces/trace-scores";
import type { CalibrationScope } from "@/lib/pipeline/views/scope";
import { calibrateGraders, type CalibratedGrader } from "./calibrate";
import { extractGraderSignals, type GraderSignals } from "./grader-signals";
import type { CalibrationCase } from "./graders";
import { MAX_CALIBRATION_CASES, GROUND_TRUTH_SOURCES, type GroundTruthSource } from "./ground-truth";

export interface CalibrationReport {
  against: GroundTruthSource;
  /** How many answers each ground truth source has, up to `MAX_CALIBRATION_CASES`. */
  answers: Record<GroundTruthSource, number>;
  graders: CalibratedGrader[];
  /** The project's refit of the local model, over all releases and environments. Null if the model has never run. */
  refit: RefitReport | null;
}

/** With at least this many blind reviews, they are the default ground truth, because they are unbiased. */
const MIN_PREFERRED_BLIND_REVIEWS = 30;

// The page repeats the request at every live update, and assembling the traces is nearly all of the cost. Entries
// expire because a score or a score rule can change without a new revision.
const signalCache = new LRUCache<string, GraderSignals>({ max: 3 * MAX_CALIBRATION_CASES, ttl: 15_000 });

async function loadGraderSignals(db: Db, row: KnownAnswer): Promise<GraderSignals | undefined> {
  const key = `${row.id} ${row.revision}`;
  const cached = signalCache.get(key);
  if (cached) return cached;
  // Other reports share this thread.
  await setImmediate();
  const loaded = await loadAnswer(db, row);
  if (!loaded) return undefined;
  const { answer, trace } = loaded;
  const signals = await extractAnswerSignals(db, row, trace);
  const graded = extractGraderSignals({ ...answer, signals: [...answer.signals, ...signals] });
  signalCache.set(key, graded);
  return graded;
}

export async function buildCalibrationReport(
  db: Db,
  scope: CalibrationScope,
  requestedSource?: GroundTruthSource,
): Promise<CalibrationReport> {
  const rows = {
    blind: await selectReviewedAnswers(db, scope, true, MAX_CALIBRATION_CASES),
    reviews: await selectReviewedAnswers(db, scope, false, MAX_CALIBRATION_CASES),
    gold: await selectGroundTruthAnswers(db, scope, MAX_CALIBRATION_CASES),
  };
  const answers = { blind: rows.blind.length, reviews: rows.reviews.length, gold: rows.gold.length };
  const against =
    requestedSource ??
    (answers.blind >= MIN_PREFERRED_BLIND_REVIEWS
      ? "blind"
      : GROUND_TRUTH_SOURCES.toSorted((a, b) => answers[b] - answers[a])[0]!);

  const cases: CalibrationCase[] = [];
  for (const row of rows[against]) {
    const graded = await loadGraderSignals(db, row);
    const review = row.review && {
      cause: row.review.blindCause ?? row.review.cause,
      route: row.review.corrections.route,
    };
    const llmCause = await selectLlmCause(db, row);
    if (graded) cases.push({ ...row, ...graded, judged: llmCause, review: review ?? null });
  }
  const modelVersion = await getSetting(db, "modelVersion");
  const refit = modelVersion ? ((await readRefit(db, scope.project, modelVersion))?.report ?? countLabels([])) : null;
  return { against, answers, graders: calibrateGraders(cases, against === "gold"), refit };
}
