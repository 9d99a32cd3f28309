import path from "node:path";
import { expect, it } from "vitest";
import { upsertAnswer, selectAnswer } from "@/db/answers";
import { NO_MODEL_LOCKS } from "@/db/model-locks";
import { openWriter } from "@/db/open";
import { lexicalDiagnoser } from "@/lib/diagnosis/lexical/lexical-diagnoser";
import { diagnoseAnswer } from "@/lib/diagnosis/diagnose-answer";
import { hashComment } from "@/lib/diagnosis/complaint-comment";
import { createTestAnswer } from "@/lib/diagnosis/test-answer";
import { storeVote } from "@/lib/pipeline/feedback/store-vote";
import { buildAnswerRow } from "@/lib/pipeline/traces/answer-rows";
import { countModelBacklog } from "./current-checker";
import { prioritizeReleases, lockNextModelJob, storeRecheck } from "./queue";

const LABELS = { project: "shop", environment: "", route: "", promptVersion: "", model: "", revision: 1, version: 1 };
const EMPTY = {
  question: null,
  sessionId: null,
  userId: null,
  hasGroundTruth: false,
  isSecondary: false,
  voteScope: null,
  anchorSpanId: null,
  inputDigest: null,
  source: null,
  uses: Buffer.alloc(0),
  usage: [],
  rollupTokens: null,
  durationUs: 1000,
  lookup: null,
};
const storeComplaint = (db, traceId, comment = null) =>
  storeVote(db, { traceId, spanId: null, score: null, rating: "down", comment, userId: null, at: 1 });

const storeDiagnosis = async (db, job, fields) =>
  storeRecheck(db, job, { ...(await selectAnswer(db, job.id)).diagnosis, ...fields });

/** A database with an answer for each release and cause. */
async function createStore(...answers) {
  const { db } = await openWriter(":memory:", path.join(import.meta.dirname, "../../../db/migrations"));
  const measured = await diagnoseAnswer(createTestAnswer({}), lexicalDiagnoser);
  const ids = answers.map((_, i) => String(i + 1).padStart(32, "0"));
  for (const [i, [release, cause]] of answers.entries()) {
    const row = { ...LABELS, ...EMPTY, traceId: ids[i], id: ids[i], at: 1e15 + i, release };
    await upsertAnswer(db, await buildAnswerRow(db, { ...row, diagnosis: { ...measured, cause } }));
  }
  return { db, ids };
}

it("dequeues complaints, then prioritized releases, then flagged answers, then the rest", async () => {
  const { db, ids } = await createStore(["1", "none"], ["1", "unsupported"], ["2", "none"], ["1", "none"]);
  await storeComplaint(db, ids[3]);
  await prioritizeReleases(db, "shop", ["2"]);
  const order = [];
  for (let job; (job = await lockNextModelJob(db, NO_MODEL_LOCKS, order.length)); order.push(job.id)) {
    expect(await countModelBacklog(db)).toBe(ids.length - order.length);
    await storeDiagnosis(db, job, { checker: "models" });
  }
  expect(order).toEqual(ids.toReversed());
  expect(await countModelBacklog(db)).toBe(0);
});

it("queues an answer again when its complaint gets a comment that the model has not read", async () => {
  const { db, ids } = await createStore(["1", "none"]);
  const first = await lockNextModelJob(db, NO_MODEL_LOCKS, 0);
  await storeDiagnosis(db, first, { checker: "models" });
  await storeComplaint(db, ids[0]);
  expect(await lockNextModelJob(db, NO_MODEL_LOCKS, 1)).toBeUndefined();
  await storeComplaint(db, ids[0], "That price is old.");
  const second = await lockNextModelJob(db, NO_MODEL_LOCKS, 1);
  await storeDiagnosis(db, second, { commentHash: hashComment("That price is old.") });
  expect(await lockNextModelJob(db, NO_MODEL_LOCKS, 2)).toBeUndefined();
});

it("drops a diagnosis of a row that has changed since it was read", async () => {
  const { db, ids } = await createStore(["1", "none"]);
  const staleJob = await lockNextModelJob(db, NO_MODEL_LOCKS, 0);
  await storeComplaint(db, ids[0]);
  await storeDiagnosis(db, staleJob, { checker: "models" });
  expect(await selectAnswer(db, ids[0])).toMatchObject({ checker: "words", rating: "down" });
});

it("dequeues an answer that the model failed on, and stores the reason", async () => {
  const { db, ids } = await createStore(["1", "unsupported"]);
  await storeRecheck(db, await lockNextModelJob(db, NO_MODEL_LOCKS, 0), "It hung.");
  expect((await selectAnswer(db, ids[0])).diagnosis).toMatchObject({ cause: "unsupported", fallback: "It hung." });
  expect([await lockNextModelJob(db, NO_MODEL_LOCKS, 1), await countModelBacklog(db)]).toEqual([undefined, 0]);
});
