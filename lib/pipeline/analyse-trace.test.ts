import { and, eq } from "drizzle-orm";
import * as fc from "fast-check";
import { afterAll, expect, onTestFinished, test, vi } from "vitest";
import { selectAnswersOfTrace } from "@/db/answers";
import { selectVotes } from "@/db/feedback";
import { openWriter } from "@/db/open";
import { isTraceQueued, requeueTrace } from "@/db/analysis-jobs";
import { fragments } from "@/db/schema";
import { getTotals } from "@/db/settings";
import { createSessionRoot, createTurn, getQuestion, getTurnSpanId } from "@/e2e/chat-session";
import { buildOtlpAttributes, encodeJsonExport, formatSpanId, generateTraceId } from "@/e2e/otlp";
import { assembleLocatedAnswers } from "@/lib/assembly/assemble-answers";
import { eraseTraces, eraseVotes } from "@/lib/features/privacy/store-erasure";
import { storeReview } from "@/lib/features/reviews/store-review";
import { packBatch } from "@/lib/ingest/otlp/pack-batch";
import { scanJson } from "@/lib/ingest/otlp/scan-json";
import { scanLogs } from "@/lib/ingest/otlp/scan-logs";
import { packScores } from "@/lib/ingest/scores/score-batch";
import { analyseTrace } from "./analyse-trace";
import { loadAnswer } from "./load-answer";
import { storeAnalyses } from "./store-analyses";
import { assembleTrace } from "./traces/assemble-trace";
import { loadTrace } from "./traces/load-trace";
import { storeDeliveries } from "./traces/store-deliveries";
import { extractAnswerSignals } from "./traces/trace-scores";

const connections = [await openWriter(":memory:", "db/migrations"), await openWriter(":memory:", "db/migrations")];
const [db, referenceDb] = connections.map((connection) => connection.db);
afterAll(() => Promise.all(connections.map(({ close }) => close())));

const packSpans = (spans) => packBatch(scanJson(Buffer.from(encodeJsonExport(spans))));

function packScore(traceId, turn, fields) {
  const score = { id: null, name: "thumbs", value: 0, label: null, comment: null, by: null, userId: "ann" };
  return packScores([{ ...score, traceId, spanId: getTurnSpanId(turn), at: 1_790_000_100_000 + turn, ...fields }], "");
}

function packReplyLog(traceId, turn) {
  const message = {
    key: "message",
    value: { kvlistValue: { values: buildOtlpAttributes({ content: "In a year." }) } },
  };
  const record = {
    traceId,
    spanId: getTurnSpanId(turn, 3),
    eventName: "gen_ai.choice",
    body: { kvlistValue: { values: [message] } },
  };
  return packBatch(
    scanLogs(Buffer.from(JSON.stringify({ resourceLogs: [{ scopeLogs: [{ logRecords: [record] }] }] })), "json"),
  );
}

async function runAnalysis(database, traceId) {
  const analysis = await analyseTrace(database, traceId);
  await storeAnalyses(database, [analysis]);
  return analysis;
}

async function storeTurns(traceId, turnCount, options) {
  for (let turn = 1; turn <= turnCount; turn++) {
    await storeDeliveries(db, packSpans(createTurn(traceId, turn, options)));
    await runAnalysis(db, traceId);
  }
}

const getAnswer = (turn) => `The refund of order ${1000 + turn} is paid within 14 days.`;

const TURN_SHAPES = [
  (spans) => spans,
  ([wrapper, , call]) => [wrapper, call],
  ([wrapper, ...steps]) => [{ ...wrapper, attributes: [] }, ...steps],
  ([, ...steps]) => steps.map((step) => ({ ...step, parentSpanId: formatSpanId(1) })),
  ([wrapper, search]) => [wrapper, { ...search, status: { code: 2, message: "down" } }],
  ([wrapper, search, call]) => [
    { ...wrapper, name: "agent" },
    {
      ...search,
      attributes: [...buildOtlpAttributes({ "openinference.span.kind": "TOOL" }), ...search.attributes.slice(1)],
    },
    call,
  ],
  // The reply is in a log record.
  ([wrapper, search, call]) => [
    { ...wrapper, attributes: wrapper.attributes.slice(0, 2) },
    search,
    { ...call, attributes: call.attributes.slice(0, -2) },
  ],
];

/** Each element packs one request, given the trace id and a turn. */
const EXTRA_REQUESTS = [
  (traceId) => packSpans([createSessionRoot(traceId)]),
  (traceId, turn) => packSpans([createSessionRoot(traceId, getQuestion(turn))]),
  (traceId, turn) => packSpans(createTurn(traceId, turn)),
  (traceId, turn) =>
    packSpans(createTurn(traceId, turn, { answer: "Refunds are paid in cash, within 99 days, in Lisbon." })),
  (traceId, turn) =>
    packSpans([{ ...createTurn(traceId, turn)[2], spanId: getTurnSpanId(turn, 4), parentSpanId: formatSpanId(1) }]),
  // A call that combines the answers of the first two turns.
  (traceId, turn) => {
    const [, , call] = createTurn(traceId, turn, { question: `Summarize: ${getAnswer(1)} ${getAnswer(2)}` });
    return packSpans([{ ...call, name: "summary", spanId: getTurnSpanId(turn, 5), parentSpanId: formatSpanId(1) }]);
  },
  packReplyLog,
  packScore,
  (traceId, turn) => packScore(traceId, turn, { id: "replaced" }),
  (traceId, turn) => packScore(traceId, turn, { name: "accuracy", by: "machine" }),
  (traceId, turn) => packScore(traceId, turn, { spanId: null, at: 1_790_000_000_500 + turn * 2000 }),
];

const sessionArbitrary = fc.record({
  usualShape: fc.oneof(fc.constant(0), fc.nat(TURN_SHAPES.length - 1)),
  shapes: fc.array(fc.oneof({ arbitrary: fc.constant(null), weight: 4 }, fc.nat(TURN_SHAPES.length - 1)), {
    minLength: 9,
    maxLength: 16,
  }),
  // A span with a delay arrives that many turns late.
  delays: fc.array(fc.oneof({ arbitrary: fc.constant(0), weight: 8 }, fc.nat(1), fc.nat(9)), {
    minLength: 3,
    maxLength: 40,
  }),
  extraRequests: fc.array(
    fc.record({
      kind: fc.nat(EXTRA_REQUESTS.length - 1),
      turn: fc.integer({ min: 1, max: 12 }),
      delay: fc.integer({ min: -2, max: 9 }),
    }),
    { minLength: 1, maxLength: 6 },
  ),
});

function listRequests(traceId, { usualShape, shapes, delays, extraRequests }) {
  const spans = shapes.flatMap((shape, index) =>
    TURN_SHAPES[shape ?? usualShape](createTurn(traceId, index + 1, { answer: getAnswer(index + 1) })).map((span) => ({
      span,
      index,
    })),
  );
  const batches = Map.groupBy(spans, ({ index }, spanIndex) => index + delays[spanIndex % delays.length]);
  const requests = [
    ...batches.entries().map(([time, batch]) => ({ time, request: packSpans(batch.map(({ span }) => span)) })),
    ...extraRequests.map(({ kind, turn, delay }) => ({
      time: turn - 1 + delay,
      request: EXTRA_REQUESTS[kind](traceId, turn),
    })),
  ];
  return requests.sort((a, b) => a.time - b.time).map(({ request }) => request);
}

/** The rows of a trace, without the fields that depend on the order of analyses or on other traces. */
async function selectComparableRows(database, traceId) {
  const ignored = { id: 0, anchorSpanId: 0, revision: 0, at: 0 };
  const rows = await selectAnswersOfTrace(database, traceId);
  return new Map(rows.map((row) => [row.inputDigest, { ...row, ...ignored }]));
}

const serializeInput = ({ source, voteScope }) => JSON.stringify([source, voteScope]);

test("an analysis after each request gives the result of one full analysis, and keeps the ids", async () => {
  vi.useFakeTimers({ toFake: ["Date"], now: 1_790_004_000_000 });
  onTestFinished(() => vi.useRealTimers());
  let unchangedCount = 0;
  const property = fc.asyncProperty(sessionArbitrary, async (session) => {
    const traceId = generateTraceId();
    let rows = [];
    for (const request of listRequests(traceId, session)) {
      for (const database of [db, referenceDb]) await storeDeliveries(database, request);
      unchangedCount += (await runAnalysis(db, traceId)).unchangedDigests.length;
      const anchors = new Map(rows.map(({ id, anchorSpanId }) => [anchorSpanId, id]));
      rows = await selectAnswersOfTrace(db, traceId);
      for (const { id, anchorSpanId } of rows) expect(id).toBe(anchors.get(anchorSpanId) ?? id);
      const trace = await loadTrace(db, traceId);
      const { inputs } = await assembleTrace(db, traceId, trace, trace.spans, "");
      expect(new Set(rows.map(serializeInput))).toEqual(
        new Set(inputs.map(({ source, scope }) => serializeInput({ source, ...scope }))),
      );
    }
    await runAnalysis(referenceDb, traceId);
    expect(await selectComparableRows(db, traceId)).toEqual(await selectComparableRows(referenceDb, traceId));
    expect(await selectVotes(db, traceId)).toEqual(await selectVotes(referenceDb, traceId));
    expect(await getTotals(db)).toMatchObject({ answers: (await getTotals(referenceDb)).answers });

    const trace = await loadTrace(referenceDb, traceId);
    const located = assembleLocatedAnswers(trace.spans);
    for (const row of rows) {
      const { answer } = located.find(({ location }) => location.spanIds.includes(row.anchorSpanId));
      const loaded = await loadAnswer(db, row);
      expect(loaded.answer).toEqual({ ...answer, id: row.id });
      expect(await extractAnswerSignals(db, row, loaded.trace)).toEqual(await extractAnswerSignals(db, row, trace));
    }
  });
  await fc.assert(property, { seed: 1, numRuns: 10 });
  expect(unchangedCount).toBeGreaterThan(100);
});

test("a new turn neither reads nor rewrites the early turns, and a turn is loaded from its own fragments", async () => {
  const traceId = generateTraceId();
  await storeTurns(traceId, 8);
  await storeReview(db, (await selectAnswersOfTrace(db, traceId))[2].id, {
    cause: "none",
    note: null,
    corrections: { claims: [] },
  });
  const before = await selectAnswersOfTrace(db, traceId);
  await storeDeliveries(db, packSpans(createTurn(traceId, 9)));
  // Reading this fragment would fail the analysis.
  await db
    .update(fragments)
    .set({ body: Buffer.of(0) })
    .where(and(eq(fragments.traceId, traceId), eq(fragments.seq, 2)));
  expect((await runAnalysis(db, traceId)).answers.map(({ row }) => row.question)).toEqual([8, 9].map(getQuestion));
  const after = await selectAnswersOfTrace(db, traceId);
  expect(after.slice(0, 7)).toEqual(before.slice(0, 7));
  expect(after[2].reviewed).toBe(true);
  expect((await loadAnswer(db, after[2])).trace.fragments.map(({ seq }) => seq)).toEqual([3]);
});

test("an analysis is discarded if a row that it left unchanged has been replaced", async () => {
  const traceId = generateTraceId();
  await storeTurns(traceId, 6);
  const outdated = await analyseTrace(db, traceId);
  await requeueTrace(db, traceId);
  await storeAnalyses(db, [await analyseTrace(db, traceId, { reason: "it hung", failureCount: 1 })]);
  await requeueTrace(db, traceId);
  await storeAnalyses(db, [outdated]);
  expect(await selectAnswersOfTrace(db, traceId)).toHaveLength(6);
  expect(await isTraceQueued(db, traceId)).toBe(true);
});

test("the window of a session does not restore erased data", async () => {
  const traceId = generateTraceId();
  await storeDeliveries(db, packScore(traceId, 2));
  await storeTurns(traceId, 6);
  expect(await selectVotes(db, traceId)).toHaveLength(1);
  await eraseVotes(db, [{ traceId, pins: [""] }], ["ann"]);
  await runAnalysis(db, traceId);
  expect(await selectVotes(db, traceId)).toEqual([]);

  await eraseTraces(db, [traceId]);
  await storeTurns(traceId, 9, { answer: "Refunds are paid within 14 days." });
  for (const row of await selectAnswersOfTrace(db, traceId)) expect(row.diagnosis.claims).toMatchObject([{ end: 32 }]);
});
