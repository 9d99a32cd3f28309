import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import path from "node:path";
import { afterAll, beforeAll, expect, test, vi } from "vitest";
import { api } from "@/app/api/api";
import {
  BUSY_USER_ID,
  LONG_SESSION_ID,
  LONG_TRACE_ID,
  createLargeStore,
  MANY_CHUNKS_TRACE_ID,
} from "@/bench/speed/large-store";
import { ATTRIBUTE_FILTERS, NO_MATCH_FILTERS } from "@/bench/speed/read-cases";
import { countAnswersByDimension } from "@/db/counts";
import { openReader, type DbConnection } from "@/db/open";
import { answers } from "@/db/schema";
import { getSqliteClient } from "@/db/sqlite-client";
import { LOCAL_CALLER } from "@/lib/shared/caller";
import { countAnswers } from "@/lib/features/answers/count-answers";
import { findNeighbours } from "@/lib/features/answers/find-neighbours";
import { listFacets } from "@/lib/features/answers/list-facets";
import { listProjects } from "@/lib/features/projects/list-projects";
import { globalState } from "@/lib/server/runtime";
import { parseFilter } from "@/lib/pipeline/views/filter";

const dataDirectory = mkdtempSync(path.join(tmpdir(), "ragcause-"));
let reader: DbConnection;
let storedRows: (typeof answers.$inferSelect)[];

beforeAll(async () => {
  // More rows than a list reads with one statement.
  await createLargeStore(dataDirectory, 4000, 120);
  reader = await openReader(path.join(dataDirectory, "ragcause.db"));
  storedRows = (await reader.db.select().from(answers)).sort((a, b) => b.at - a.at);
  globalState.ragcause = {
    db: reader.db,
    reports: { countAnswersByFaultyChunk: async () => new Map() },
    writer: { enqueueLookup: async () => {} },
    currentCaller: async () => LOCAL_CALLER,
  } as never;
});

afterAll(async () => {
  await reader.close();
  rmSync(dataDirectory, { recursive: true });
});

async function fetchApi(route: string) {
  const response = await api.request(`/api/v1${route}`);
  expect({ route, status: response.status }).toEqual({ route, status: 200 });
  return response.json();
}

const LARGE_TABLE_PATTERN =
  /\b(answers|fragments|texts|search|feedback|reviews|chunks|documents|counts|label_counts)\b/;

/** Runs `task`, and returns the query plan steps of its statements that scan or sort a whole large table. */
async function findSlowPlanSteps(task: () => Promise<unknown>) {
  const client = getSqliteClient(reader.db);
  const spy = vi.spyOn(Object.getPrototypeOf(client.prepare("select 1")), "all");
  await task();
  const executedStatements = spy.mock.calls.map((values, i) => ({
    values,
    sql: (spy.mock.contexts[i] as { source: string }).source,
  }));
  spy.mockRestore();
  expect(executedStatements.length).toBeGreaterThan(0);
  return executedStatements.flatMap(({ sql, values }) => {
    const plan = client.prepare(`explain query plan ${sql}`).all(...values) as { detail: string }[];
    const steps = plan.map(({ detail }) => detail);
    const isOfOneTrace = steps.some((step) => step.includes("(trace_id=?"));
    const readsAnswers = steps.some((step) => /^(SEARCH|SCAN) (answers|search)\b/.test(step));
    const isSlow = (step: string) =>
      // "M" is a lookup of words in the text index.
      (step.startsWith("SCAN") && LARGE_TABLE_PATTERN.test(step) && !/VIRTUAL TABLE INDEX \d+:\S*M/.test(step)) ||
      /^SEARCH answers .*\(project=\?\)/.test(step) ||
      (step.startsWith("LIST SUBQUERY") && readsAnswers) ||
      (step.includes("TEMP B-TREE") && readsAnswers && !isOfOneTrace);
    return steps.filter(isSlow).map((step) => `${step}: ${sql}`);
  });
}

const FILTERS = [
  "",
  "route=billing",
  "release=1.20.0",
  "release=1.20.0&model=model-1",
  "cause=none",
  "cause=unsupported",
  "flagged=true",
  "flagged=true&reviewed=false",
  "reviewed=true",
  "rating=down",
  "rating=up&route=orders",
  `userId=${BUSY_USER_ID}`,
  `userId=${BUSY_USER_ID}&rating=down`,
  `sessionId=${LONG_SESSION_ID}`,
];

test("the plan check detects a scan and a sort", async () => {
  const steps = await findSlowPlanSteps(async () => await reader.db.select().from(answers).orderBy(answers.question));
  expect(steps).toEqual([expect.stringMatching(/^SCAN answers/), expect.stringMatching(/TEMP B-TREE/)]);
});

test("no list, count or neighbour scans or sorts a large table", async () => {
  const { id, fix } = storedRows.find((row) => row.fix)!;
  const { faultyChunkKey } = storedRows.find((row) => row.faultyChunkKey)!;
  const document = storedRows[0]!.uses.toString("hex", 0, 6);
  const queries = [
    ...FILTERS,
    ...Object.values<string>(NO_MATCH_FILTERS),
    ...Object.values<string>(ATTRIBUTE_FILTERS),
    `q=${id.slice(0, 8)}`,
    `fix=${fix}`,
    `document=${document}`,
    `document=${faultyChunkKey!.slice(0, 12)}&use=blamed`,
    `chunk=${faultyChunkKey}&use=blamed`,
    "from=2020-01-01",
  ];
  for (const query of queries.flatMap((filterQuery) => [
    filterQuery,
    `project=support&${filterQuery}`,
    `q=the&project=support&${filterQuery}`,
  ])) {
    const filter = parseFilter(new URLSearchParams(query));
    const steps = await findSlowPlanSteps(async () => {
      await fetchApi(`/answers?${query}`);
      await fetchApi(`/inbox?${query}`);
      await fetchApi(`/answers?${query}&sort=cost`);
      await findNeighbours(id, { ...filter, sort: "duration" });
      await countAnswers(filter);
      await findNeighbours(id, filter);
    });
    expect({ query, steps }).toEqual({ query, steps: [] });
  }
});

test("reading an answer, a session, a document, the projects or the facets scans no large table", async () => {
  const steps = await findSlowPlanSteps(async () => {
    for (const id of [storedRows.at(-1)!.id, LONG_TRACE_ID, MANY_CHUNKS_TRACE_ID]) await fetchApi(`/answers/${id}`);
    const { project, uses } = storedRows[0]!;
    await fetchApi(`/documents/${uses.toString("hex", 0, 6)}?project=${project}`);
    await fetchApi(`/sessions/${LONG_SESSION_ID}`);
    await listProjects();
    await listFacets({ project });
  });
  expect(steps.filter((step) => !step.includes("TEMP B-TREE"))).toEqual([]);
});

test("pages of a list hold exactly the matching answers, as many as are counted", async () => {
  for (const query of FILTERS.flatMap((filterQuery) => [filterQuery, `project=support&${filterQuery}`])) {
    const filter = parseFilter(new URLSearchParams(query));
    const expectedRows = storedRows.filter((row) =>
      Object.entries(filter).every(([key, value]) => row[key as "id"] === value),
    );
    const listedIds = [];
    for (let cursor = ""; cursor !== null;) {
      const page = await fetchApi(`/answers?${query}&limit=200&cursor=${cursor}`);
      listedIds.push(...page.items.map((item: { id: string }) => item.id));
      cursor = page.nextCursor;
    }
    expect([query, listedIds]).toEqual([query, expectedRows.map(({ id }) => id)]);
    for (const days of [{}, { from: "2020-01-01" }])
      expect([query, (await countAnswersByDimension(reader.db, { ...filter, ...days }, []))[0]?.answers ?? 0]).toEqual([
        query,
        expectedRows.length,
      ]);
  }
});

test("a common word finds the few answers of a filter, however far back", async () => {
  const expectedRows = storedRows.filter((row) => row.rating === "up" && /\bthe\b/.test(row.question!));
  const { items } = await fetchApi("/answers?q=the&rating=up&limit=200");
  expect(expectedRows.length).toBeGreaterThan(0);
  expect(items.map((item: { id: string }) => item.id)).toEqual(
    expect.arrayContaining(expectedRows.map(({ id }) => id)),
  );
});

test("a list sorted by duration has the same order over several batches of its index", async () => {
  for (const query of ["route=orders", "cause=unsupported", "reviewed=true"]) {
    const [key, value] = query.split("=");
    const expectedRows = storedRows.filter((row) => String(row[key]) === value);
    const listedIds = [];
    for (let cursor = ""; cursor !== null;) {
      const page = await fetchApi(`/answers?${query}&sort=duration&limit=200&cursor=${cursor}`);
      listedIds.push(...page.items.map((item: { id: string }) => item.id));
      cursor = page.nextCursor;
    }
    const expectedIds = expectedRows.sort((a, b) => b.durationUs - a.durationUs).map(({ id }) => id);
    expect(listedIds).toEqual(expectedIds);
    const neighbours = await findNeighbours(expectedIds[1], { ...parseFilter({ [key]: value }), sort: "duration" });
    expect(neighbours).toEqual({ previous: expectedIds[0], next: expectedIds[2] });
  }
});
