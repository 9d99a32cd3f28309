import { setTimeout } from "node:timers/promises";
import { expect, test } from "vitest";
import { createSessionRoot, createTurn, getQuestion, getTurnSpanId } from "./chat-session";
import { generateTraceId, sendSpans, formatSpanId } from "./otlp";
import { startSharedServer } from "./shared-server";

const server = await startSharedServer();

async function listTurns(traceId: string) {
  const { items } = await server.get(`/api/v1/answers?traceId=${traceId}&limit=200`);
  return items.toReversed();
}

async function loadTurns(traceId: string) {
  await server.waitUntilIdle();
  return Promise.all((await listTurns(traceId)).map(({ id }) => server.get(`/api/v1/answers/${id}`)));
}

async function sendTurns(traceId: string, ...turns: number[]) {
  await sendSpans(
    server,
    turns.flatMap((turn) => createTurn(traceId, turn)),
  );
  return loadTurns(traceId);
}

async function postVote(vote: object) {
  expect((await server.post("/api/v1/feedback", { userId: "jo", ...vote })).status).toBe(200);
}

const listRatings = async (traceId: string) =>
  (await loadTurns(traceId)).map(({ feedback }) => feedback.map(({ rating }) => rating).join());

test("50 turns keep their answers and ids when the root span ends with an input", async () => {
  const traceId = generateTraceId();
  const turns = await sendTurns(traceId, ...Array.from({ length: 50 }, (_, index) => index + 1));
  expect(turns).toHaveLength(50);
  await sendSpans(server, [createSessionRoot(traceId, getQuestion(1))]);
  expect(await loadTurns(traceId)).toMatchObject(
    turns.map(({ id, question }) => ({ id, question, sessionId: "chat-1" })),
  );
});

test("an id and its review stay with their question when earlier turns arrive late", async () => {
  const traceId = generateTraceId();
  await sendSpans(server, createTurn(traceId, 3).slice(1, 2));
  const [third] = await loadTurns(traceId);
  const [, fourth] = await sendTurns(traceId, 3, 4);
  for (const { id, question } of [third, fourth])
    await server.post(`/api/v1/answers/${id}/review`, { cause: "mismatch", note: question });
  await sendTurns(traceId, 2);
  expect(await sendTurns(traceId, 1)).toMatchObject([
    { question: getQuestion(1), review: null },
    { question: getQuestion(2), review: null },
    { question: getQuestion(3), id: third.id, review: { note: getQuestion(3) } },
    { question: getQuestion(4), id: fourth.id, review: { note: getQuestion(4) } },
  ]);
  expect((await server.get(`/api/v1/answers/${traceId}`)).question).toBe(getQuestion(1));
});

test("a vote marks only the turn of its span, and a vote on another turn does not erase it", async () => {
  const traceId = generateTraceId();
  await sendTurns(traceId, 1, 2, 3);
  await postVote({ traceId, spanId: getTurnSpanId(1), rating: "down", comment: "Wrong order." });
  await postVote({ traceId, spanId: getTurnSpanId(4, 3), rating: "up" });
  expect(await listRatings(traceId)).toEqual(["down", "", ""]);
  expect((await server.waitUntilIdle()).unmatchedFeedback).toBe(1);

  await sendTurns(traceId, 4);
  expect(await listTurns(traceId)).toMatchObject([
    { rating: "down", comment: "Wrong order.", flagged: true },
    { rating: null, flagged: false },
    { rating: null, flagged: false },
    { rating: "up", comment: null, flagged: false },
  ]);
  expect((await server.waitUntilIdle()).unmatchedFeedback).toBe(0);

  await postVote({ traceId, spanId: getTurnSpanId(1, 2), rating: null });
  expect(await listRatings(traceId)).toEqual(["", "", "", "up"]);
});

test("a vote without a turn applies to the turn that had started last, even if that turn arrives later", async () => {
  const traceId = generateTraceId();
  const beginTurn = async (turn: number) => {
    await setTimeout(5);
    return createTurn(traceId, turn, { startMs: Date.now() });
  };
  await sendSpans(server, await beginTurn(1));
  await postVote({ traceId, rating: "down" });
  const second = await beginTurn(2);
  await postVote({ traceId, spanId: formatSpanId(1), rating: "up" });
  await sendSpans(server, [...second, ...(await beginTurn(3))]);
  expect(await listRatings(traceId)).toEqual(["down", "up", ""]);
});

test("a score belongs to the turn of its span", async () => {
  const traceId = generateTraceId();
  await sendTurns(traceId, 1, 2, 3);
  const createScore = (turn: number, name: string, value: number) => ({
    traceId,
    observationId: getTurnSpanId(turn),
    name,
    value,
    metadata: { userId: "jo" },
  });
  await server.post("/api/public/scores", [
    createScore(1, "thumbs", 0),
    createScore(2, "faithfulness", 0.5),
    createScore(3, "thumbs", 1),
  ]);
  expect(await loadTurns(traceId)).toMatchObject([
    { feedback: [{ rating: "down" }], signals: [] },
    { feedback: [], signals: [{ name: "faithfulness" }] },
    { feedback: [{ rating: "up" }], signals: [] },
  ]);
});

test("answers appear while turns keep coming", async () => {
  const traceId = generateTraceId();
  let turn = 0;
  while ((await listTurns(traceId)).length < 2) {
    expect(turn).toBeLessThan(200);
    await sendSpans(server, createTurn(traceId, ++turn));
    await setTimeout(300);
  }
  expect(await loadTurns(traceId)).toHaveLength(turn);
});
