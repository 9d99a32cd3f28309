import { beforeAll, expect, test } from "vitest";
import { REFUNDS, sendRows, SHIPPING, UNSUPPORTED_EXCHANGE } from "./send-answers";
import { startSharedServer } from "./shared-server";

const server = await startSharedServer();
const project = "filters";
const ROWS = [
  {
    question: "When is my refund paid?",
    userId: "ann",
    sessionId: "chat/1 ü",
    time: "2026-03-01T23:59:00Z",
    metadata: { plan: "Pro Plus", tags: ["a", "b"], team: { seats: 5 } },
  },
  {
    question: "Which policy applies?",
    userId: "ann",
    sessionId: "chat/1 ü",
    time: "2026-03-02T00:01:00Z",
    plan: "Pro",
  },
  { question: "Where is order 1234567?", userId: "bo", time: "2026-03-02T10:00:00Z", plan: "Pro", tags: ["b"] },
].map((row) => ({ ...row, answer: SHIPPING, chunks: [SHIPPING, REFUNDS] }));
let storedAnswers: { id: string; traceId: string }[];

const fetchApi = (path: string, query: Record<string, string>) =>
  server.get(`/api/v1${path}?${new URLSearchParams({ project, ...query }).toString()}`);
const toRowIndexes = (items: { question: string }[]) =>
  items.map((item) => ROWS.findIndex(({ question }) => question === item.question)).toReversed();
const findRowIndexes = async (query: Record<string, string>) => toRowIndexes((await fetchApi("/answers", query)).items);

beforeAll(async () => {
  sendRows({ ...server, project }, "import", ROWS);
  sendRows({ ...server, project: "filters-other" }, "import", ROWS);
  await server.waitUntilIdle();
  storedAnswers = (await fetchApi("/answers", {})).items.toReversed();
});

test.each<[Record<string, string>, number[]]>([
  [{ userId: "ann" }, [0, 1]],
  [{ userId: "ann", from: "2026-03-02" }, [1]],
  [{ sessionId: "chat/1 ü" }, [0, 1]],
  [{ sessionId: "chat/1 ü", userId: "bo" }, []],
  [{ "metadata.plan": "Pro" }, [1, 2]],
  [{ "metadata.plan": "Pro Plus" }, [0]],
  [{ "metadata.plan": "Pro", userId: "bo" }, [2]],
  [{ "metadata.tags": "b" }, [0, 2]],
  [{ "metadata.tags": "b", "metadata.team.seats": "5" }, [0]],
  [{ "metadata.tags": "Pro" }, []],
])("the list, count, chart and export agree on %j", async (query, expectedIndexes) => {
  expect(await findRowIndexes(query)).toEqual(expectedIndexes);
  expect((await fetchApi("/answers/count", query)).count).toBe(expectedIndexes.length);
  const { items: days } = await fetchApi("/mix", { ...query, by: "day" });
  const dayIndexes = [];
  for (const { filter, answers } of days) {
    const indexes = await findRowIndexes(filter);
    expect(indexes).toHaveLength(answers);
    dayIndexes.push(...indexes);
  }
  expect(dayIndexes).toEqual(expectedIndexes);
  const response = await fetch(`${server.url}/api/v1/export?${new URLSearchParams({ project, ...query }).toString()}`);
  const lines = (await response.text()).split("\n").filter(Boolean);
  expect(toRowIndexes(lines.map((line) => JSON.parse(line)))).toEqual(expectedIndexes);
});

test("a misspelt metadata parameter is rejected", async () => {
  for (const name of ["metadata", "metadata.", "metdata.plan"])
    expect((await fetchApi("/answers", { [name]: "Pro" })).error.code).toBe("invalid_request");
});

test("search matches other forms of a word, unless it is quoted", async () => {
  for (const q of ["refunds", "refunded when", "refu"]) expect(await findRowIndexes({ q })).toEqual([0]);
  expect(await findRowIndexes({ q: "policies applying" })).toEqual([1]);
  expect(await findRowIndexes({ q: '"refunds"' })).toEqual([]);
  expect(await findRowIndexes({ q: "?!" })).toEqual([]);
});

test("search finds a trace by its id's prefix and by a log line, and digits as a word", async () => {
  const { traceId } = storedAnswers[1]!;
  for (const q of [
    traceId.slice(0, 16),
    `trace_id=${traceId.slice(0, 16).toUpperCase()}`,
    `level=error trace_id=${traceId} msg="timeout"`,
    JSON.stringify({ traceId, level: "error" }),
  ])
    expect([q, await findRowIndexes({ q })]).toEqual([q, [1]]);
  expect(await findRowIndexes({ q: "1234567" })).toEqual([2]);
});

test("search follows comments and review notes as they change", async () => {
  const { id, traceId } = storedAnswers[2]!;
  await server.post("/api/v1/feedback", { traceId, rating: "down", comment: "Wrong courier" });
  const review = await (await server.post(`/api/v1/answers/${id}/review`, { cause: "none", note: "Escalated" })).json();
  expect(await findRowIndexes({ q: "couriers escalate order", "metadata.plan": "Pro" })).toEqual([2]);

  await server.post("/api/v1/feedback", { traceId, rating: "down", comment: "Wrong parcel" });
  await fetch(`${server.url}/api/v1/answers/${id}/review?time=${review.time}`, { method: "DELETE" });
  for (const q of ["courier", "escalated"]) expect(await findRowIndexes({ q })).toEqual([]);
  expect(await findRowIndexes({ q: "parcel order" })).toEqual([2]);
});

test("a session lists its turns in order, in pages that any of their turns selects", async () => {
  const turns = Array.from({ length: 52 }, (_, index) => ({
    ...ROWS[0],
    question: `Question ${index}?`,
    time: new Date(Date.UTC(2026, 0, 1, 0, index)).toISOString(),
  }));
  sendRows({ ...server, project: "long-session" }, "import", turns.toReversed());
  await server.waitUntilIdle();
  const fetchPage = (cursor = "") =>
    fetchApi(`/sessions/${encodeURIComponent("chat/1 ü")}`, { project: "long-session", cursor });
  const firstPage = await fetchPage();
  const lastPage = await fetchPage(firstPage.nextCursor);
  expect([...firstPage.items, ...lastPage.items]).toMatchObject(
    turns.map(({ question, answer }) => ({ question, answer })),
  );
  expect(lastPage).toMatchObject({ offset: 50, nextCursor: null });
  expect(await fetchPage(lastPage.previousCursor)).toEqual(firstPage);
  expect(await fetchPage(String(Date.parse(turns[51]!.time) * 1000))).toEqual(lastPage);
  expect((await fetchApi("/sessions/unknown", {})).error.code).toBe("not_found");
});

test("the fix list, a group and the documents count only the answers of a user, a session or a metadata value", async () => {
  const scope = { project: "filtered-fixes" };
  const failures = ROWS.map((row) => ({ ...row, ...UNSUPPORTED_EXCHANGE }));
  const goodRow = { ...ROWS[0], userId: "cy", sessionId: "other", metadata: {}, chunks: [SHIPPING] };
  sendRows({ ...server, ...scope }, "import", [...failures, goodRow]);
  await server.waitUntilIdle();
  const [{ id, title }] = (await fetchApi("/fixes", scope)).items;
  const documents = (await fetchApi("/documents", { ...scope, sort: "retrieved" })).items;

  for (const [filter, failureCount] of [
    [{ userId: "ann" }, 2],
    [{ userId: "cy" }, 0],
    [{ sessionId: "chat/1 ü" }, 2],
    [{ "metadata.plan": "Pro" }, 2],
    [{ "metadata.plan": "Pro", userId: "bo" }, 1],
  ]) {
    const query = { ...scope, ...filter };
    const expectedGroup = { id, title, answers: failureCount, releases: [{ answers: failureCount, of: failureCount }] };
    expect((await fetchApi("/fixes", query)).items).toMatchObject(failureCount ? [expectedGroup] : []);
    expect(await fetchApi(`/fixes/${id}`, query)).toMatchObject(failureCount ? expectedGroup : { error: {} });
    const { items } = await fetchApi("/documents", query);
    for (const { id: document } of documents) {
      const { count } = await fetchApi("/answers/count", { ...query, document });
      expect(items.find((item) => item.id === document)?.retrieved ?? 0).toBe(count);
      expect(await fetchApi(`/documents/${document}`, query)).toMatchObject({ chunks: [{ retrieved: count }] });
    }
  }

  const reviewPath = `/api/v1/fixes/${id}/review?project=${scope.project}&userId=bo`;
  expect(await (await server.post(reviewPath, { cause: "none" })).json()).toMatchObject({ labelled: 1 });
});
