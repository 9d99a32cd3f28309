import { expect, test } from "vitest";
import { generateTraceId, buildRagSpans, REFUNDS, sendSpans, buildSpan } from "./otlp";
import { startSharedServer } from "./shared-server";

const server = await startSharedServer();
const UNSUPPORTED_TEXTS = { answer: REFUNDS.replace("14", "60") };

async function sendTraces(project: string, count: number, options = {}) {
  const ids = Array.from({ length: count }, generateTraceId);
  await sendSpans(
    server,
    ids.flatMap((id) => buildRagSpans(id, options)),
    { "service.name": project },
  );
  await server.waitUntilIdle();
  return ids;
}
const postReview = (id: string, body: object) => server.post(`/api/v1/answers/${id}/review`, body);
const createReview = async (id: string, body: object) => (await postReview(id, body)).json();
const deleteReview = (id: string, query: string) =>
  fetch(`${server.url}/api/v1/answers/${id}/review?${query}`, { method: "DELETE" });
const getCurrentReview = async (id: string) => (await server.get(`/api/v1/answers/${id}`)).review;
async function fetchAllPages(path: string) {
  const items: { id: string; traceId: string }[] = [];
  for (let cursor = ""; cursor !== null;) {
    const page = await server.get(`/api/v1${path}&cursor=${cursor}`);
    items.push(...page.items);
    cursor = page.nextCursor;
  }
  return items;
}

test("a review with an outdated replaces value is rejected, but a retry of the same review is not", async () => {
  const [id] = await sendTraces("shop", 1);
  const decision = { cause: "route", corrections: { route: "billing" }, replaces: null };
  const first = await createReview(id, decision);
  expect(await createReview(id, decision)).toEqual(first);
  expect((await postReview(id, { cause: "none", replaces: null })).status).toBe(409);

  const second = await createReview(id, { cause: "mismatch", note: "Plain." });
  expect(second).toMatchObject({ cause: "mismatch", corrections: { route: "billing" } });
  expect((await deleteReview(id, `time=${first.time}`)).status).toBe(409);
  for (const _ of ["undo", "its retry"]) expect((await deleteReview(id, `time=${second.time}`)).status).toBe(200);
  expect(await getCurrentReview(id)).toEqual(first);
  await deleteReview(id, `time=${first.time}`);
  expect(await server.getAnswerByTraceId(id)).toMatchObject({ review: null, cause: "none" });
});

test("a blind review neither overwrites a review nor is overwritten by one", async () => {
  const [reviewedFirstId, blindFirstId] = await sendTraces("shop", 2);
  const regularReview = await createReview(reviewedFirstId, { cause: "mismatch", note: "Old." });
  const mergedReview = await createReview(reviewedFirstId, { cause: "none", note: "Fine.", blind: true });
  expect(mergedReview).toMatchObject({ cause: "mismatch", blindCause: "none", note: "Old.\nBlind review: Fine." });
  for (const _ of ["undo", "its retry"]) await deleteReview(reviewedFirstId, `time=${mergedReview.time}&blind=true`);
  expect(await getCurrentReview(reviewedFirstId)).toEqual(regularReview);

  await postReview(blindFirstId, { cause: "none", blind: true });
  expect(await createReview(blindFirstId, { cause: "route" })).toMatchObject({ cause: "route", blindCause: "none" });
});

test("the inbox and the sample each hold an answer once across their pages", async () => {
  const unsupportedIds = await sendTraces("paged", 215, UNSUPPORTED_TEXTS);
  const supportedIds = await sendTraces("paged", 15);
  const thumbsDownIds = unsupportedIds.filter((_, n) => n % 2);
  await Promise.all(thumbsDownIds.map((traceId) => server.post("/api/v1/feedback", { traceId, rating: "down" })));
  const inbox = (await fetchAllPages("/inbox?project=paged")).map(({ traceId }) => traceId);
  expect(inbox.toSorted()).toEqual(unsupportedIds.toSorted());
  expect(inbox.slice(0, thumbsDownIds.length).sort()).toEqual(thumbsDownIds.toSorted());

  await postReview(unsupportedIds[0], { cause: "none" });
  const sample = await fetchAllPages("/inbox/sample?project=paged");
  expect(sample.map(({ traceId }) => traceId).sort()).toEqual([...unsupportedIds, ...supportedIds].sort());
  expect(JSON.stringify(sample)).not.toMatch(/unsupported|60 days|"(flagged|reviewed)":true/);
  await postReview(sample[0].id, { cause: "none", blind: true });
  expect(await fetchAllPages("/inbox/sample?project=paged")).toEqual(sample.slice(1));
});

test("a grader in the trace is compared separately with blind reviews, other reviews and gold chunks", async () => {
  const ids = Array.from({ length: 3 }, generateTraceId);
  const buildGradedSpans = (id: string) => [
    ...buildRagSpans(id, {
      root: {
        "ragcause.expected.chunks": JSON.stringify([{ id: "refunds", text: REFUNDS }]),
        "user.id": id === ids[0] ? "ann" : "bob",
        metadata: JSON.stringify({ plan: id === ids[1] ? "team" : "free" }),
      },
    }).with(
      1,
      buildSpan(id, 2, {
        "openinference.span.kind": "RETRIEVER",
        "retrieval.documents.0.document.id": "refunds",
        "retrieval.documents.0.document.content": REFUNDS,
      }),
    ),
    {
      ...buildSpan(id, 2, {
        "openinference.span.kind": "EVALUATOR",
        "output.value": '[{"id":"refunds","grade":"ambiguous"}]',
      }),
      spanId: "9".repeat(16),
      name: "grade_chunks",
      startTimeUnixNano: buildSpan(id, 2).endTimeUnixNano,
    },
  ];
  await sendSpans(server, ids.flatMap(buildGradedSpans), { "service.name": "graded" });
  await server.waitUntilIdle();
  await postReview(ids[0], { cause: "missing_context", blind: true });
  await postReview(ids[1], { cause: "none" });

  const fetchMatrixCells = async (against: string) => {
    const { graders } = await server.get(`/api/v1/calibration?project=graded&against=${against}`);
    return graders.find(({ id }) => id === "chunks").cells;
  };
  expect(await fetchMatrixCells("blind")).toEqual([{ truth: "bad", said: "bad", count: 1 }]);
  expect(await fetchMatrixCells("reviews")).toEqual([{ truth: "good", said: "bad", count: 1 }]);
  expect(await fetchMatrixCells("gold")).toEqual([{ truth: "good", said: "bad", count: 3 }]);
  const cellAnswers = await fetchAllPages(
    "/calibration/answers?project=graded&against=reviews&grader=chunks&truth=good&said=bad",
  );
  expect(cellAnswers).toMatchObject([{ traceId: ids[1] }]);

  const fetchCounts = async (filter) => (await server.get(`/api/v1/calibration?project=graded&${filter}`)).answers;
  expect(await fetchCounts("metadata.plan=free")).toEqual({ blind: 1, reviews: 0, gold: 2 });
  expect(await fetchCounts("userId=bob")).toEqual({ blind: 0, reviews: 1, gold: 2 });
  expect(
    await fetchAllPages(
      "/calibration/answers?project=graded&against=gold&grader=chunks&truth=good&said=bad&userId=ann",
    ),
  ).toMatchObject([{ traceId: ids[0] }]);
});
