import { summarizeCounterDeltas } from "@/db/counters";
import type { Db } from "@/db/db";
import { countAnswersByFaultyChunk } from "@/db/documents";
import { selectBlindSample } from "@/db/blind-sample";
import { countProjectRows } from "@/db/delete-project";
import { countQueueLengths } from "@/db/queue-lengths";
import { memoizeByRevision } from "@/db/memoize-by-revision";
import { alertHandler, detectAlertsJob } from "@/lib/features/alerts/alert-jobs";
import { countFacets } from "@/lib/features/answers/count-facets";
import { formatExportBatch } from "@/lib/features/answers/export/format-export-batch";
import { summarizeBacklog } from "@/lib/pipeline/judge/backlog";
import { staleJudgementHandler } from "@/lib/pipeline/judge/refresh-judgements";
import { judgeJob, judgementHandler } from "@/lib/pipeline/judge/judge-job";
import { lookupJob } from "@/lib/pipeline/lookups/lookup-job";
import { passageJob } from "@/lib/pipeline/lookups/passage-job";
import { topicJob } from "@/lib/pipeline/lookups/topic-job";
import { refitJob } from "@/lib/pipeline/refit/refit-job";
import { gradingTimeoutJob, replayHandler } from "@/lib/pipeline/replay/replay-job";
import { rollupJob } from "@/lib/pipeline/rollups/rollup-job";
import { planGroupReplay } from "@/lib/features/replays/plan-group-replay";
import { countFilteredUsage, selectDocumentPage } from "@/lib/features/documents/filtered-usage";
import { parseDocument, type DocumentFile } from "@/lib/features/documents/parse-document";
import { runReports } from "@/lib/features/evals/run-reports";
import { buildFixGroups } from "@/lib/features/fixes/fix-groups";
import { fixListJob } from "@/lib/features/fixes/refresh-job";
import { summarizeImports } from "@/lib/features/import/summarize-imports";
import { planErasure } from "@/lib/features/privacy/erasure-plan";
import { countExpiringAnswers, retentionJob } from "@/lib/features/privacy/retention";
import { addDuplicateTraces } from "@/lib/features/privacy/add-duplicate-traces";
import { serializeMix, serializeReleases } from "@/lib/features/releases/serialize-mix";
import { findPromptChange } from "@/lib/features/releases/find-prompt-change";
import { findDifferences } from "@/lib/features/releases/find-differences";
import { measurePair } from "@/lib/features/releases/measure-pair";
import { buildCalibrationReport } from "@/lib/features/reviews/calibration/calibration-report";
import type { Job } from "./job";
import type { JobHandlers } from "./job-queue";
import type { Remote } from "./writes";

/** Queries whose cost grows with the data. They run in the background thread, so that they block no page request. */
export const REPORTS = {
  serializeMix: memoizeByRevision(serializeMix),
  serializeReleases: memoizeByRevision(serializeReleases),
  measurePair: memoizeByRevision(measurePair),
  countFacets,
  formatExportBatch,
  findDifferences,
  findPromptChange,
  parseDocument: (_: Db, file: DocumentFile, bytes: Uint8Array): ReturnType<typeof parseDocument> =>
    parseDocument(file, bytes),
  planErasure,
  summarizeImports,
  countProjectRows,
  countExpiringAnswers,
  addDuplicateTraces,
  selectBlindSample,
  buildCalibrationReport,
  selectDocumentPage,
  countFilteredUsage,
  countAnswersByFaultyChunk,
  countQueueLengths,
  buildFixGroups,
  summarizeBacklog,
  planGroupReplay,
  ...runReports,
};
export type Reports = Remote<typeof REPORTS>;

/** Applies the deltas that no later batch has applied. */
const counterDeltaJob: Job = {
  name: "applying counter deltas",
  everyMs: 500,
  async run({ db, writer }) {
    if ((await summarizeCounterDeltas(db)).deltaCount > 0) await writer.applyCounterDeltas();
  },
};

export const JOBS: Job[] = [
  counterDeltaJob,
  detectAlertsJob,
  retentionJob,
  lookupJob,
  topicJob,
  passageJob,
  judgeJob,
  rollupJob,
  fixListJob,
  refitJob,
  gradingTimeoutJob,
];

/** Analyses and look-ups are in the same queue, but the analysis thread and three of `JOBS` consume them in batches. */
export const JOB_HANDLERS: JobHandlers = {
  alert: alertHandler,
  replay: replayHandler,
  judgement: judgementHandler,
  staleJudgement: staleJudgementHandler,
  erasure: { run: async ({ writer }, { id }) => !(await writer.advanceErasure(id)).isFinished },
  repricingScan: { run: ({ writer }) => writer.repriceAnswers() },
  outdatedScan: { run: ({ writer }) => writer.queueOutdatedAnswers() },
  spanIndex: { run: ({ writer }) => writer.indexEarlierSpans() },
};
