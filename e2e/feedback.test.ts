import { expect, test } from "vitest";
import { generateTraceId, buildRagSpans, REFUNDS, sendSpans } from "./otlp";
import { startSharedServer } from "./shared-server";

const server = await startSharedServer();
const sendVote = (body: object) => server.post("/api/v1/feedback", body);
const UNSUPPORTED_ANSWER = REFUNDS.replace("14", "60");

test("feedback that comes before its trace is kept, counted as unmatched, and joined later", async () => {
  const traceId = generateTraceId();
  expect((await sendVote({ traceId, rating: "down", comment: "Too slow." })).status).toBe(200);
  expect((await server.waitUntilIdle()).unmatchedFeedback).toBe(1);
  await sendSpans(server, buildRagSpans(traceId));
  expect(await server.getAnswerByTraceId(traceId)).toMatchObject({
    flagged: true,
    feedback: [{ comment: "Too slow." }],
  });
  expect((await server.waitUntilIdle()).unmatchedFeedback).toBe(0);
});

test("each user has one vote, which they can change or withdraw", async () => {
  const traceId = generateTraceId();
  await sendSpans(server, buildRagSpans(traceId));
  for (const [userId, rating] of [
    ["a", "down"],
    ["a", "down"],
    ["b", "down"],
    ["b", "up"],
  ])
    await sendVote({ traceId, userId, rating });
  const votedAnswer = await server.getAnswerByTraceId(traceId);
  expect(votedAnswer.feedback.map(({ userId, rating }) => `${userId} ${rating}`).sort()).toEqual(["a down", "b up"]);
  expect(votedAnswer).toMatchObject({ flagged: true, cause: "undetermined", diagnosis: { measuredCause: "none" } });

  await sendVote({ traceId, userId: "a", rating: null });
  expect(await server.getAnswerByTraceId(traceId)).toMatchObject({
    flagged: false,
    cause: "none",
    feedback: [{ userId: "b" }],
  });
});

test("invalid feedback is rejected with the name of the invalid field", async () => {
  for (const [body, message] of [
    [{ traceId: "12", rating: "down" }, /^Invalid field `traceId`: /],
    [{ traceId: generateTraceId(), rating: "awful" }, /^Invalid field `rating`: /],
  ] as const) {
    const response = await sendVote(body);
    expect([response.status, (await response.json()).error.message]).toEqual([400, expect.stringMatching(message)]);
  }
});

test("a trace without an answer is not diagnosed, and a late span updates the diagnosis but not the review", async () => {
  const traceId = generateTraceId();
  const [root, retrieverSpan, llmSpan] = buildRagSpans(traceId, { answer: UNSUPPORTED_ANSWER });
  await sendSpans(server, [retrieverSpan]);
  expect(await server.getAnswerByTraceId(traceId)).toMatchObject({ answer: null, diagnosis: null });

  await sendSpans(server, [llmSpan]);
  const { id, diagnosis } = await server.getAnswerByTraceId(traceId);
  expect(diagnosis.cause).toBe("unsupported");
  await server.post(`/api/v1/answers/${id}/review`, { cause: "mismatch", note: "Old policy." });

  await sendSpans(server, [buildRagSpans(traceId)[0]]);
  await sendSpans(server, [{ ...root, attributes: [] }]);
  expect(await server.getAnswerByTraceId(traceId)).toMatchObject({
    id,
    answer: REFUNDS,
    cause: "mismatch",
    review: { note: "Old policy." },
    diagnosis: { cause: "none" },
  });
});

test("every count of a release is the length of its list", async () => {
  for (const [release, answers] of [
    ["v9", [UNSUPPORTED_ANSWER, REFUNDS, "I don't know."]],
    ["v10", [UNSUPPORTED_ANSWER, UNSUPPORTED_ANSWER, UNSUPPORTED_ANSWER]],
  ]) {
    const traceIds = answers.map(generateTraceId);
    const spans = traceIds.flatMap((traceId, i) => buildRagSpans(traceId, { answer: answers[i] }));
    await sendSpans(server, spans, { "service.name": "counted", "service.version": release });
    await sendVote({ traceId: traceIds[1], rating: "down" });
    await server.post(`/api/v1/answers/${(await server.getAnswerByTraceId(traceIds[0])).id}/review`, { cause: "none" });
  }
  const { items } = await server.get("/api/v1/releases?project=counted");
  expect(items.map(({ answers }) => answers)).toEqual([3, 3]);
  for (const { release, causes, outcomes } of items) {
    for (const [name, counts] of Object.entries({ cause: causes, outcome: outcomes })) {
      for (const [value, count] of Object.entries(counts)) {
        const list = await server.get(`/api/v1/answers?project=counted&release=${release}&${name}=${value}`);
        expect(list.items, `${release} ${value}`).toHaveLength(count);
      }
    }
  }
});

test("a withdrawn or erased vote no longer counts as unmatched", async () => {
  const [withdrawnTraceId, erasedTraceId] = [generateTraceId(), generateTraceId()];
  await sendVote({ traceId: withdrawnTraceId, rating: "down" });
  await sendVote({ traceId: erasedTraceId, rating: "down", userId: "leaver" });
  expect((await server.waitUntilIdle()).unmatchedFeedback).toBe(2);
  await sendVote({ traceId: withdrawnTraceId, rating: null });
  await server.post("/api/v1/end-users/delete?project=shop", { userId: "leaver" });
  expect((await server.waitUntilIdle()).unmatchedFeedback).toBe(0);
});
