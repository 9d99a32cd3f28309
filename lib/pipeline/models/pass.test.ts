import path from "node:path";
import { expect, it } from "vitest";
import { NO_MODEL_LOCKS } from "@/db/model-locks";
import { openWriter } from "@/db/open";
import { encodeJsonExport, generateTraceId, buildRagSpans } from "@/e2e/otlp";
import { storeVote } from "@/lib/pipeline/feedback/store-vote";
import { INTAKE_ROUTES } from "@/lib/ingest/receiver/routes";
import { packBatch } from "@/lib/ingest/otlp/pack-batch";
import { storeDeliveries } from "@/lib/pipeline/traces/store-deliveries";
import { analyseTrace } from "../analyse-trace";
import { storeAnalyses } from "../store-analyses";
import { createModelPass } from "./pass";
import { storeRecheck } from "./queue";

const OUTPUT = { spans: [], sources: [], rules: [], features: Array(16).fill(0), hasUnreadEvidence: false };

/** `events` records each stored diagnosis. */
async function createFixture() {
  const { db } = await openWriter(":memory:", path.join(import.meta.dirname, "../../../db/migrations"));
  async function ingestAnswer(traceId, answer) {
    const spans = buildRagSpans(traceId, { answer, chunks: ["Refunds are paid within 14 days."] });
    await storeDeliveries(
      db,
      packBatch(INTAKE_ROUTES.get("/v1/traces").read(Buffer.from(encodeJsonExport(spans)), "json").batch),
    );
    await storeAnalyses(db, [await analyseTrace(db, traceId)]);
  }
  async function ingestComplaint(traceId) {
    await ingestAnswer(traceId, "Refunds are paid by courier.");
    await storeVote(db, { traceId, spanId: null, score: null, rating: "down", comment: null, userId: null, at: 1 });
  }
  const events = [];
  const host = {
    async setCurrentJob() {},
    async storeModelVersion() {},
    async storeRecheck(answer, result) {
      events.push([answer.id.slice(0, 32), result.checker]);
      await storeRecheck(db, answer, result);
    },
  };
  return { db, host, events, ingestAnswer, ingestComplaint };
}

it("a complaint preempts a long answer that the model is diagnosing", async () => {
  const { db, host, events, ingestAnswer, ingestComplaint } = await createFixture();
  const [longTraceId, urgentTraceId] = [generateTraceId(), generateTraceId()];
  await ingestAnswer(
    longTraceId,
    "Refunds are paid by cheque. Refunds are paid in euros. Refunds are paid on Fridays.",
  );
  let runCount = 0;
  const createModel = (beforeRun) => ({
    version: "test",
    async readAnswer() {
      await beforeRun();
      if (runCount++ === 0) await ingestComplaint(urgentTraceId);
      await beforeRun();
      return OUTPUT;
    },
  });
  await createModelPass(db, NO_MODEL_LOCKS, createModel, async () => "", host).diagnoseNext();
  expect(events).toEqual([
    [urgentTraceId, "models"],
    [longTraceId, "models"],
  ]);
});

it("a complaint preempts a batch of embeddings", async () => {
  const { db, host, events, ingestComplaint } = await createFixture();
  const traceId = generateTraceId();
  async function embedText(text) {
    if (events.push(text) === 1) await ingestComplaint(traceId);
    return text;
  }
  const pass = createModelPass(
    db,
    NO_MODEL_LOCKS,
    () => ({ version: "test", readAnswer: async () => OUTPUT }),
    embedText,
    host,
  );
  expect(await pass.embedTexts(["first", "second"])).toEqual(["first", "second"]);
  expect(events).toEqual(["first", [traceId, "models"], "second"]);
});
