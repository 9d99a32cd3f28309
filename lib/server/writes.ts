import { raiseAlert, updateAlertDelivery } from "@/db/alerts";
import { deleteEmptyRollups, insertAttributeRollup } from "@/db/attribute-rollups";
import { backfillAttributeRollup } from "@/db/backfill-rollup";
import { storeChunkEmbeddings } from "@/db/chunks";
import { applyCounterDeltas } from "@/db/counters";
import type { Db } from "@/db/db";
import { insertErasure } from "@/db/erasures";
import { deleteRunRows, storeRun } from "@/db/eval-runs";
import { dequeueJob, postponeJob } from "@/db/jobs";
import { replaceBacklogJobs } from "@/db/judge-jobs";
import { enqueueLatestLookups, enqueueLookup } from "@/db/lookups";
import { prioritizeTrace } from "@/db/analysis-jobs";
import { quarantineTrace } from "@/db/quarantine";
import { incrementRevision, writeHealthProbe } from "@/db/settings";
import { accessWrites } from "@/lib/features/auth/store-access";
import { reserveJudgeCall, storeJudgement, storeJudgeOutcome } from "@/lib/pipeline/judge/store-judgement";
import { clearLookups, storeLookups } from "@/lib/pipeline/lookups/store-lookups";
import { prioritizeReleases, storeRecheck } from "@/lib/pipeline/models/queue";
import { queueOutdatedAnswers, storeModelVersion } from "@/lib/pipeline/models/queue-outdated";
import { repriceAnswers } from "@/lib/pipeline/costs/reprice-job";
import { storeRefit } from "@/lib/pipeline/refit/store-refit";
import { replayWrites } from "@/lib/pipeline/replay/store-replay";
import { refreshAnalyses, storeAnalyses } from "@/lib/pipeline/store-analyses";
import { removeUpload, storeUploads } from "@/lib/features/documents/store-documents";
import { storeMark } from "@/lib/pipeline/documents/store-marks";
import { storeResults } from "@/lib/features/evals/store-results";
import { indexEarlierSpans } from "@/lib/pipeline/feedback/link-annotations";
import { storeVote } from "@/lib/pipeline/feedback/store-vote";
import { storeFixedState, storeFixOwner } from "@/lib/features/fixes/store-fixed";
import { claimTicket, finishTicket } from "@/lib/features/fixes/tickets/store-ticket";
import { caseWrites } from "@/lib/features/golden-cases/store-cases";
import { storeImportedCases } from "@/lib/features/golden-cases/store-imported-cases";
import { eraseImportBatch, storeImportedTraces } from "@/lib/features/import/store-import";
import { storeImportedReviews } from "@/lib/features/import/store-imported-reviews";
import { advanceErasure } from "@/lib/features/privacy/run-erasure";
import { privacyWrites } from "@/lib/features/privacy/store-erasure";
import { beginDemo, endDemo } from "@/lib/features/projects/demo";
import { storeSetting } from "@/lib/features/projects/store-setting";
import {
  removeReview,
  storeReview,
  storeReviews,
  undoGroupReviews,
  undoReview,
} from "@/lib/features/reviews/store-review";
import { storeDeliveries } from "@/lib/pipeline/traces/store-deliveries";

/** Everything that changes the database. Each runs in the writer thread, inside a transaction. */
export const WRITES = {
  storeDeliveries,
  storeAnalyses,
  refreshAnalyses,
  prioritizeTrace,
  prioritizeReleases,
  storeRecheck,
  storeModelVersion,
  queueOutdatedAnswers,
  storeRefit,
  repriceAnswers,
  insertAttributeRollup,
  backfillAttributeRollup,
  deleteEmptyRollups,
  incrementRevision,
  applyCounterDeltas,
  storeVote,
  indexEarlierSpans,
  storeReview,
  storeReviews,
  undoReview,
  undoGroupReviews,
  removeReview,
  storeImportedReviews,
  storeImportedTraces,
  eraseImportBatch,
  dequeueJob,
  postponeJob,
  enqueueLookup,
  enqueueLatestLookups,
  storeLookups,
  clearLookups,
  storeChunkEmbeddings,
  storeUploads,
  removeUpload,
  storeMark,
  storeFixedState,
  storeFixOwner,
  claimTicket,
  finishTicket,
  ...caseWrites,
  storeImportedCases,
  storeResults,
  storeRun,
  deleteRunRows,
  storeSetting,
  storeJudgement,
  storeJudgeOutcome,
  replaceBacklogJobs,
  reserveJudgeCall,
  ...replayWrites,
  quarantineTrace,
  writeHealthProbe,
  ...accessWrites,
  ...privacyWrites,
  insertErasure,
  advanceErasure,
  raiseAlert,
  updateAlertDelivery,
  beginDemo,
  endDemo,
};

/** The RPC signatures of `Functions`: the same, without the `db` parameter. */
export type Remote<Functions> = {
  [Name in keyof Functions]: Functions[Name] extends (db: Db, ...args: infer Args) => infer Result
    ? (...args: Args) => Result
    : never;
};

/** Each resolves once it is durable. */
export type Writer = Remote<typeof WRITES> & {
  checkpoint(): Promise<boolean>;
  /** Returns why the latest write failed, or null after recovery. */
  getWriteError(): Promise<string | null>;
};
