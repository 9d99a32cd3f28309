// Loading the demo takes seconds, so these tests share one load. Those that change its data come last.
import { expect, test } from "vitest";
import { ENDPOINTS } from "@/app/api/endpoints";
import { runDemoCases, waitUntilDemoLoaded } from "@/bench/accuracy/demo-cases";
import { lexicalDiagnoser } from "@/lib/diagnosis/lexical/lexical-diagnoser";
import { fetchOpenApiDocument } from "./api-document";
import { createProjectApiClient } from "./fix-fixtures";
import { createReplayClient } from "./replay-client";
import { startSharedServer } from "./shared-server";
import { startTestServer } from "./test-server";

const server = await startSharedServer({ args: ["--demo"] });
await waitUntilDemoLoaded(server);
const demoClient = createProjectApiClient(server, "demo");
const { runReplay, getBasis } = createReplayClient(server);
const { document, toZodSchema } = await fetchOpenApiDocument(server);

const listItems = async (path) => (await server.get(`/api/v1${path}project=demo`)).items;
const [baseline, candidate] = (await listItems("/releases?")).slice(-2).map(({ release }) => release);
const listRequests = async (listPath, query = "") => (await listItems(listPath)).map(({ id }) => ({ id, query }));
const answers = await listRequests("/answers?flagged=true&limit=100&");
const inProject = [{ query: "project=demo" }];
const pair = [{ query: `project=demo&baseline=${baseline}&candidate=${candidate}` }];

// routes.test.ts checks one response of every route. The demo adds the variety of real data.
test.each(
  Object.entries({
    "/answers": inProject,
    "/answers/:id": answers,
    "/answers/:id/spans": answers,
    "/answers/:id/chunks": answers,
    "/answers/:id/prompt-diff": answers.slice(0, 5),
    "/documents/:id": await listRequests("/documents?", "project=demo"),
    "/fixes": inProject,
    "/evals/cases": inProject,
    "/calibration": inProject,
    "/releases": inProject,
    "/releases/compare": pair,
    "/releases/differences": pair,
    "/setup": inProject,
  }),
)("GET %s matches its schema and has no undocumented field", async (path, requests) => {
  const { response } = ENDPOINTS.find((endpoint) => endpoint.method === "GET" && endpoint.path === path);
  const published = toZodSchema(document.paths[`/api/v1${path.replace(":id", "{id}")}`].get.responses[200]);
  expect(requests).not.toEqual([]);
  expect(published.safeParse({}).success).toBe(false);
  for (const { id, query } of requests) {
    const body = await server.get(`/api/v1${path.replace(":id", id)}?${query}`);
    expect(published.safeParse(body).error).toBeUndefined();
    // Parsing drops the fields that `response` does not describe.
    expect(response.parse(body)).toEqual(body);
  }
});

test("each release shows its built-in fault", async () => {
  expect((await server.waitUntilIdle()).answers).toBeGreaterThanOrEqual(600);
  const items = await listItems("/releases?");
  const findWorstRelease = (cause) => items.toSorted((a, b) => b.causes[cause] - a.causes[cause])[0].release;
  expect(["missing_context", "mismatch", "unsupported", "instruction"].map(findWorstRelease)).toEqual([
    "2.4.0",
    "2.5.0",
    "2.6.0",
    "2.7.0",
  ]);
});

test.each([
  ["2.4.0", "missing_context", "vanished", ["File requests", "Share links", "Shared folder permissions"]],
  ["2.5.0", "mismatch", "old_editions", ["Refunds", "Upload size limit", "Version history"]],
  ["2.6.0", "unsupported", "claims", []],
  ["2.7.0", "instruction", "rule", []],
])(
  "the demo's built-in defect in %s is the first group of that release's fix list",
  async (release, cause, kind, parts) => {
    const [topGroup] = (await demoClient.get(`/fixes?release=${release}`)).items;
    expect(topGroup).toMatchObject({ cause, kind, onset: { candidate: release } });
    expect(topGroup.parts.map(({ name }) => name)).toEqual(expect.arrayContaining(parts));
    const countAnswers = async (filter) =>
      (await demoClient.get(`/answers?release=${release}&limit=200&${filter}`)).items.length;
    expect(await countAnswers(`fix=${topGroup.id}`)).toBe(topGroup.answers);
    // The rest are the failures that every release has.
    expect(topGroup.answers / (await countAnswers(`cause=${cause}`))).toBeGreaterThan(0.7);
  },
);

test.each([
  ["2.4.0", "missing_context", "unsupported", "share link expires"],
  ["2.5.0", "mismatch", "unsupported", "full refund"],
  ["2.6.0", "unsupported", "mismatch", "reward points"],
  ["2.7.0", "instruction", "unsupported", "Tarif"],
])("the demo's fault in %s is proven to be %s and not %s, with no LLM", async (release, cause, wrongCause, words) => {
  const [{ id }] = (await server.get(`/api/v1/answers?project=demo&release=${release}&cause=${cause}&q=${words}`))
    .items;
  expect((await runReplay(id, { cause: wrongCause })).outcome).toBe("not_fixed");
  // The trace itself proves the missing context.
  expect(await getBasis(id)).toBe(cause === "missing_context" ? "proven" : "suspected");
  expect(await runReplay(id)).toMatchObject({
    cause,
    outcome: "fixed",
    warnings: [expect.stringContaining("scripted writer")],
  });
  expect(await getBasis(id)).toBe("proven");
});

test("cases made from its reviewed failures fail on the faulty release and pass on the fixed one", async () => {
  const results = await runDemoCases(server, lexicalDiagnoser);
  const fixedResults = results.filter(({ isFixed }) => isFixed);
  expect(new Set(fixedResults.map(({ release }) => release)).size).toBe(4);
  expect(results.filter(({ faulty }) => faulty.status !== "failed")).toEqual([]);
  expect(fixedResults.filter(({ fixed }) => fixed.status !== "passed")).toEqual([]);
});

test("it stays deleted after a restart", async () => {
  await fetch(`${server.url}/api/v1/demo`, { method: "DELETE" });
  await server.kill();
  const restartedServer = await startTestServer({ data: server.data, args: ["--demo"] });
  expect(await restartedServer.waitUntilIdle()).toMatchObject({
    spans: 0,
    answers: 0,
    demo: null,
    unmatchedFeedback: 0,
  });
});
