import { expect, test } from "vitest";
import { callApiOrThrow, sendHttpRequest } from "./auth-client";
import { buildOtlpAttributes, buildRagSpans, generateTraceId, REFUNDS, sendSpans } from "./otlp";
import { startSharedServer } from "./shared-server";

const server = await startSharedServer();
const fetchApi = (path: string, query = "") => callApiOrThrow(server, `GET ${path}?project=shop&${query}`);

// Answer `index` starts on day `index` / 30 and lasts 1 + `index` / 10 seconds. Only every third records a cost.
const ANSWERS = Array.from({ length: 60 }, (_, index) => ({
  traceId: generateTraceId(),
  index,
  release: `r${Math.floor(index / 20)}`,
  userId: index % 2 ? "ann" : "bo",
  cost: index % 3 ? undefined : (1 + (index % 7)) / 100,
}));

async function sendRelease(release: string) {
  const spans = ANSWERS.filter((answer) => answer.release === release).flatMap(({ traceId, index, userId, cost }) => {
    const traceSpans = buildRagSpans(traceId, {
      answer: index % 5 ? REFUNDS : REFUNDS.replace("14", "90"),
      root: { "user.id": userId, "session.id": `s${Math.floor(index / 4)}`, route: `route-${Math.min(index, 55)}` },
    });
    const usage = { "llm.cost.total": cost, "llm.token_count.prompt": 1000, "llm.model_name": "writer-1" };
    traceSpans.at(-1).attributes.push(...buildOtlpAttributes(usage));
    const offsetNs = BigInt(Math.floor(index / 30) * 86_400 + index) * 10n ** 9n;
    return traceSpans.map((span) => ({
      ...span,
      startTimeUnixNano: String(BigInt(span.startTimeUnixNano) + offsetNs),
      endTimeUnixNano: String(BigInt(span.endTimeUnixNano) + offsetNs + (span.parentSpanId ? 0n : BigInt(index * 1e8))),
    }));
  });
  await sendSpans(server, spans, { "service.version": release });
}
for (const release of ["r0", "r1", "r2"]) await sendRelease(release);
await server.waitUntilIdle();

async function listAllPages(query: string) {
  const indexes = [];
  for (let cursor = ""; cursor !== null;) {
    const page = await fetchApi("/answers", `${query}&limit=7&cursor=${cursor}`);
    indexes.push(...page.items.map(({ traceId }) => ANSWERS.findIndex((answer) => answer.traceId === traceId)));
    cursor = page.nextCursor;
  }
  return indexes;
}

test.each([
  ["", () => true],
  ["release=r1", ({ release }) => release === "r1"],
  ["userId=ann&q=refunds", ({ userId }) => userId === "ann"],
])("the list %j sorts by duration and by cost, with unknown costs last", async (query, isMatch) => {
  const matches = ANSWERS.filter(isMatch).reverse();
  expect(await listAllPages(`${query}&sort=duration`)).toEqual(matches.map(({ index }) => index));
  const byCost = matches.toSorted((a, b) => (b.cost ?? 0) - (a.cost ?? 0));
  expect(await listAllPages(`${query}&sort=cost`)).toEqual(byCost.map(({ index }) => index));
});

test("a cursor of another order is rejected", async () => {
  const { nextCursor } = await fetchApi("/answers", "limit=1");
  expect((await sendHttpRequest(server.url, `GET /api/v1/answers?sort=cost&cursor=${nextCursor}`)).status).toBe(400);
});

test("latency percentiles are within 5%, with and without a filter that has no rollup", async () => {
  const [{ usage }] = (await fetchApi("/releases")).items;
  expect(usage).toMatchObject({ timed: 20, priced: 7, totalCost: expect.closeTo(0.28, 9) });
  expect([usage.medianMs / 1900, usage.p95Ms / 2800]).toEqual([expect.closeTo(1, 1), expect.closeTo(1, 1)]);
  for (const split of ["release", "day", "week"]) {
    const [first] = (await fetchApi("/mix", `by=${split}&sessionId=s0`)).items;
    expect(first).toMatchObject({ answers: 4, usage: { timed: 4, medianMs: 1100, p95Ms: 1300, priced: 2 } });
  }
});

test("a comparison has the same figures as the overview under each filter, despite reviews", async () => {
  await server.post(`/api/v1/answers/${ANSWERS[20].traceId}/review`, { cause: "none" });
  const { firstSeen } = (await fetchApi("/releases")).items[2];
  for (const query of ["", "userId=bo", `from=${firstSeen.slice(0, 10)}`]) {
    const [baseline, candidate] = (await fetchApi("/releases", query)).items.slice(-2);
    const comparison = await fetchApi("/releases/compare", `${query}&baseline=r1&candidate=r2`);
    for (const [side, mix] of Object.entries({ baseline, candidate })) {
      const { answers, rates, afterReview, usage } = mix;
      expect(comparison[side]).toMatchObject({ answers, rates, afterReview, usage });
      expect(comparison.thumbsDown[side]).toEqual(mix.thumbsDownRate);
      for (const cause of Object.keys(mix.measured))
        expect(mix.measured[cause]).toMatchObject(comparison.causes[cause][side]);
    }
  }
  expect((await fetchApi("/releases")).items[1]).toMatchObject({
    measured: { unsupported: { count: 4, value: 20 } },
    rates: { unsupported: { value: 15 } },
    afterReview: { unsupported: { value: 15 } },
  });
});

test("a complaint changes the working cause, and only a review changes the rates after review", async () => {
  const { id, traceId } = (await fetchApi("/answers", "release=r0&cause=none")).items[0];
  const getRelease = async () => (await fetchApi("/releases", "release=r0")).items[0];
  await server.post("/api/v1/feedback", { traceId, rating: "down" });
  const { rates, measured, afterReview } = await getRelease();
  expect(measured).not.toMatchObject(rates);
  expect(afterReview).toBeNull();

  const confirmed = (await fetchApi("/answers", "release=r0&cause=none")).items.find((item) => item.id !== id);
  const { time } = await callApiOrThrow(server, `POST /answers/${confirmed.id}/review`, { cause: "none" });
  expect(measured).toMatchObject((await getRelease()).afterReview);
  await callApiOrThrow(server, `DELETE /answers/${confirmed.id}/review?time=${time}`);
});

test("a comparison that is backwards, of one release, or by another label says so", async () => {
  expect(await fetchApi("/releases/compare", "baseline=r2&candidate=r0")).toMatchObject({
    order: "backward",
    sentence: expect.stringContaining("backwards: r0 came before r2"),
  });
  expect(await fetchApi("/releases/compare", "baseline=r0&candidate=r0")).toMatchObject({
    order: "same",
    sentence: expect.stringContaining("compared with itself"),
  });
  const routeQuery = "by=route&baseline=route-55&candidate=route-1";
  expect(await fetchApi("/releases/compare", routeQuery)).toMatchObject({ order: "forward", baseline: { answers: 5 } });
  expect((await fetchApi("/releases/differences", routeQuery)).sampled).toEqual({ baseline: 5, candidate: 1 });
});

test("facets and the mix list the most frequent or latest values, and count the rest as other", async () => {
  const facets = await fetchApi("/facets");
  expect([facets.route.length, facets.route[0], facets.other]).toMatchObject([
    50,
    { value: "route-55", count: 5 },
    { route: 6, release: 0 },
  ]);
  expect((await fetchApi("/facets", "search=TE-0")).route).toEqual([{ value: "route-0", count: 1 }]);
  for (const query of ["", "from=2020-01-01"]) {
    expect(await fetchApi("/mix", `${query}&by=route&limit=2`)).toMatchObject({
      total: 56,
      items: [{ name: "route-54" }, { name: "route-55" }],
      other: [{ answers: 54, measured: { unsupported: { count: 11 } }, usage: { timed: 54 } }],
    });
    expect(await fetchApi("/mix", `${query}&search=R1`)).toMatchObject({ total: 1, other: [{ answers: 40 }] });
    expect((await fetchApi("/releases", `${query}&limit=1&offset=2`)).items).toMatchObject([{ release: "r0" }]);
  }
});

/** Sends one answer that started `ageDays` before the fixture's time, and returns its trace id. */
async function sendAgedAnswer(project, release, ageDays) {
  const traceId = generateTraceId();
  const shiftTime = (time) => String(BigInt(time) - BigInt(ageDays * 86_400) * 10n ** 9n);
  const spans = buildRagSpans(traceId).map((span) => ({
    ...span,
    startTimeUnixNano: shiftTime(span.startTimeUnixNano),
    endTimeUnixNano: shiftTime(span.endTimeUnixNano),
  }));
  await sendSpans(server, spans, { "service.name": project, ...(release && { "service.version": release }) });
  return traceId;
}
const listReleaseNames = async (query) =>
  (await callApiOrThrow(server, `GET /releases?${query}`)).items.map(({ release }) => release);

test("a search finds a value in any script and case, and an unset one by its display name", async () => {
  for (const release of ["İade", "ΣΟΦΟΣ", null]) await sendAgedAnswer("search", release, 0);
  await server.waitUntilIdle();
  for (const filter of ["", "from=2020-01-01"])
    for (const [search, release] of [
      ["İADE", "İade"],
      ["ΣΟΦΟΣ", "ΣΟΦΟΣ"],
      ["σοφος", "ΣΟΦΟΣ"],
      ["not rec", null],
    ])
      expect(await listReleaseNames(`project=search&${filter}&search=${encodeURIComponent(search)}`)).toEqual([
        release,
      ]);
});

test("a release whose answers were all deleted is ranked by its later answers", async () => {
  const traceId = await sendAgedAnswer("order", "new", 9);
  await sendAgedAnswer("order", "old", 5);
  await server.waitUntilIdle();
  await callApiOrThrow(server, `DELETE /traces/${traceId}`);
  await sendAgedAnswer("order", "new", 0);
  await server.waitUntilIdle();
  expect(await listReleaseNames("project=order&limit=1")).toEqual(["new"]);
  expect(await listReleaseNames("project=order")).toEqual(["old", "new"]);
});

test("prices apply to stored answers, and totals survive retention and a second delivery", async () => {
  const prices = [{ model: "writer-*", input: 2, output: 4 }];
  await callApiOrThrow(server, "PUT /settings/prices?project=shop", { prices });
  const getUsage = async () => (await fetchApi("/releases")).items[0].usage;
  const expectedUsage = { timed: 20, priced: 20, totalCost: expect.closeTo(0.28 + 13 * 0.002, 9) };
  await expect.poll(getUsage, { timeout: 30_000 }).toMatchObject(expectedUsage);
  expect((await server.getAnswerByTraceId(ANSWERS[1].traceId)).cost).toBe(0.002);

  await callApiOrThrow(server, "PUT /settings/retention?project=shop", { days: 1e-9 });
  await expect.poll(async () => (await fetchApi("/answers", "release=r0")).items, { timeout: 30_000 }).toEqual([]);
  await callApiOrThrow(server, "PUT /settings/retention?project=shop", { days: null });
  expect(await getUsage()).toMatchObject(expectedUsage);
  await sendRelease("r0");
  await server.waitUntilIdle();
  expect(await getUsage()).toMatchObject(expectedUsage);
});
