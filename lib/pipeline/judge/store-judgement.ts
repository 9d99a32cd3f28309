import { selectAnswer } from "@/db/answers";
import type { Db } from "@/db/db";
import { enqueueJob } from "@/db/jobs";
import { deleteJudgement, type Judgement, selectLatestJudgement, upsertJudge, upsertJudgement } from "@/db/judge";
import { JUDGE_PRIORITY } from "@/db/judge-jobs";
import { enqueueLookup } from "@/db/lookups";
import { getSetting, incrementRevision } from "@/db/settings";
import { lockTraces } from "@/db/transaction";
import { refreshAnswerRow } from "@/lib/pipeline/traces/answer-rows";
import { computeBackoffMs } from "@/lib/shared/backoff";
import { NO_PREDICTION } from "./build-judgement";
import { readJudgeState } from "./judge-state";

export type JudgementUpdate = Partial<Omit<Judgement, "traceId" | "answerId" | "project" | "revision" | "at">> & {
  /** The answer's revision and the count of reanalyses, as of when the answer was loaded. */
  basis?: { revision: number; reanalyses: number | undefined };
};

export type JudgeOutcome =
  { kind: "verified" | "judged" } | { kind: "bad_reply" | "unavailable"; error: string; retryAfterMs?: number };

const BACKOFF = { firstMs: 5000, maxMs: 15 * 60_000 };
const MAX_RETRY_AFTER_MS = 24 * 60 * 60_000;
/** This many unusable replies in a row count as an outage, so that a model that gives no JSON cannot drain the budget. */
const MAX_BAD_REPLY_COUNT = 5;

/** Changes the given fields of an answer's judgement, and keeps the rest. */
export async function storeJudgement(db: Db, id: string, { basis, ...update }: JudgementUpdate): Promise<void> {
  await lockTraces(db, [id]);
  const row = await selectAnswer(db, id);
  if (!row) return deleteJudgement(db, id);
  const { traceId, project, revision } = row;
  const previous = await selectLatestJudgement(db, row);
  const judgement: Judgement = {
    ...NO_PREDICTION,
    state: "retry",
    result: null,
    version: null,
    isSampled: false,
    failureCount: 0,
    errorMessage: null,
    ...previous,
    // A result's offsets fit only the revision that it was given for.
    ...(previous?.revision !== revision && { result: null }),
    ...update,
    traceId,
    answerId: row.id,
    project,
    revision,
    at: Date.now(),
  };
  if (basis && (basis.revision !== revision || basis.reanalyses !== (await getSetting(db, "reanalyses"))))
    Object.assign(judgement, { state: "stale", diagnosis: null, revision: basis.revision });
  await upsertJudgement(db, judgement);
  if (judgement.state === "stale") await enqueueJob(db, "staleJudgement", { traceId, id: row.id });
  if (update.state === "asked")
    await enqueueJob(db, "judgement", { traceId, project, id: row.id, priority: JUDGE_PRIORITY.requested });
  await refreshAnswerRow(db, row.id);
  // A look-up starts from the diagnosis.
  if (row.lookup && "diagnosis" in update) await enqueueLookup(db, row, "awaited");
}

/**
 * Counts a call against the budget before it is made, so that neither a crash nor a second node can overspend.
 * Resolves to false if the budget is spent, or if the judge has since failed, changed or been turned off.
 */
export async function reserveJudgeCall(
  db: Db,
  project: string,
  llmDigest: string,
  callLimit: number,
): Promise<boolean> {
  const { state, row, llmDigest: currentDigest } = await readJudgeState(db, project);
  if (state !== "running" || llmDigest !== currentDigest || row.calls >= callLimit) return false;
  await upsertJudge(db, { ...row, calls: row.calls + 1 });
  return true;
}

/** Only the connection test ends a failure, and only a judged answer resets the backoff. */
export async function storeJudgeOutcome(
  db: Db,
  project: string,
  llmDigest: string,
  outcome: JudgeOutcome,
): Promise<void> {
  const { row, llmDigest: currentDigest } = await readJudgeState(db, project);
  if (llmDigest !== currentDigest) return;
  const now = Date.now();
  const isBackingOff = row.failedWith === llmDigest && row.retryAt > now;
  const failures = [row.failedWith, row.verifiedWith].includes(llmDigest) ? row.failures : 0;
  if (!("error" in outcome)) {
    const change =
      outcome.kind === "verified"
        ? { verifiedWith: llmDigest, failedWith: null, failures }
        : { succeededAt: now, failures: 0 };
    await upsertJudge(db, { ...row, ...change });
  } else if (outcome.kind === "bad_reply" && failures + 1 < MAX_BAD_REPLY_COUNT) {
    await upsertJudge(db, { ...row, failures: failures + 1 });
  } else {
    // Concurrent calls fail together, and count as one failure.
    const backoffMs = isBackingOff ? row.retryAt - now : computeBackoffMs(BACKOFF, failures);
    await upsertJudge(db, {
      ...row,
      error: outcome.error,
      failedWith: llmDigest,
      failures: isBackingOff ? failures : failures + 1,
      retryAt: now + Math.max(backoffMs, Math.min(outcome.retryAfterMs ?? 0, MAX_RETRY_AFTER_MS)),
    });
  }
  await incrementRevision(db);
}
