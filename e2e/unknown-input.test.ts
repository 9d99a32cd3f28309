import { expect, test } from "vitest";
import { fetchOpenApiDocument } from "./api-document";
import { encodeJsonExport, generateTraceId, postOtlp, buildRagSpans, sendSpans } from "./otlp";
import { sendHttpRequest, callApiOrThrow } from "./auth-client";
import { startSharedServer } from "./shared-server";

const server = await startSharedServer();
const traceId = generateTraceId();
await sendSpans(server, buildRagSpans(traceId));
await server.waitUntilIdle();

async function getError(route: string, body?: unknown) {
  const { status, text } = await sendHttpRequest(server.url, route.replace(" ", " /api/v1"), {}, body);
  return [status, JSON.parse(text).error?.message];
}

test.each([
  ["GET /answers?casue=none", undefined, 'query parameter "casue". Did you mean "cause"?'],
  ["GET /answers?TRACE_ID=1", undefined, 'query parameter "TRACE_ID". Did you mean "traceId"?'],
  ["GET /facets?projcet=shop", undefined, 'query parameter "projcet". Did you mean "project"?'],
  ["GET /status?project=shop", undefined, 'query parameter "project". This route accepts none.'],
  ["POST /answers/any/judgement", { model: "large" }, 'field "model". This route accepts none.'],
  ["PUT /settings/masking?project=shop", { email: true }, 'field "email". Did you mean "emails"?'],
  [
    "PUT /settings/rules?project=shop",
    { rules: [{ text: "Be brief.", rout: "faq" }] },
    'field "rout" in `rules[0]`. Did you mean "route"?',
  ],
  [
    "POST /answers/any/review",
    { cause: "none", corrections: { claims: [{ start: 0, end: 1, verdikt: "supported" }] } },
    'field "verdikt" in `corrections.claims[0]`. Did you mean "verdict"?',
  ],
  [
    "POST /evals/cases?project=shop",
    { question: "When?", goldChunks: [{ id: "1", txet: "Soon." }] },
    'field "txet" in `goldChunks[0]`. Did you mean "text"?',
  ],
])("%s names the unknown input and the nearest valid one", async (route, body, expectedMessage) => {
  expect(await getError(route, body)).toEqual([400, `Unknown ${expectedMessage}`]);
});

test("feedback with a misspelt field stores nothing", async () => {
  expect(await getError("POST /feedback", { traceId, rating: "down", coment: "Old." })).toEqual([
    400,
    'Unknown field "coment". Did you mean "comment"?',
  ]);
  expect((await server.getAnswerByTraceId(traceId)).feedback).toEqual([]);
});

test("every route refuses an unknown parameter, except the OpenID Connect callback", async () => {
  const { document } = await fetchOpenApiDocument(server);
  const lenientRoutes = [];
  for (const [path, operations] of Object.entries(document.paths)) {
    for (const method of Object.keys(operations)) {
      const route = `${method.toUpperCase()} ${path.replace("/api/v1", "").replace("{id}", "any")}`;
      const [, message] = await getError(`${route}?constructor=1`);
      if (!message?.startsWith('Unknown query parameter "constructor"')) lenientRoutes.push(route);
    }
  }
  expect(lenientRoutes).toEqual(["GET /auth/callback/oidc"]);
});

test("the message stays short for many long names", async () => {
  const body = Object.fromEntries(Array.from({ length: 500 }, (_, index) => [`${index}`.padEnd(1000, "x"), 1]));
  const [status, message] = await getError("POST /feedback", body);
  expect(status).toBe(400);
  expect(message.length).toBeLessThan(1000);
});

test("a case takes any metadata, and can be sent back as it was read", async () => {
  const metadata = { owner: { team: "billing" } };
  const stored = await callApiOrThrow(server, "POST /evals/cases?project=shop", { question: "When?", metadata });
  const changed = await callApiOrThrow(server, `PUT /evals/cases/${stored.caseId}?project=shop`, {
    ...stored,
    mustPass: true,
  });
  expect(changed).toMatchObject({ metadata, mustPass: true });
});

test("other tools' formats stay lenient", async () => {
  const traces = JSON.stringify({ ...JSON.parse(encodeJsonExport(buildRagSpans(generateTraceId()))), future: 1 });
  expect((await postOtlp(server.url, traces)).status).toBe(200);
  const score = { traceId, name: "tone", value: 1, future: 1 };
  expect((await server.post("/api/public/scores?future=1", score)).status).toBe(200);
});

test("a list page names a misspelt filter, and ignores unrelated parameters", async () => {
  const getPage = async (query: string) =>
    (await sendHttpRequest(server.url, `GET /answers?project=shop&${query}`)).text;
  expect(await getPage("casue=none")).toContain("is not a filter");
  expect(await getPage("utm_source=mail&page=2&by=day&ref=x")).not.toContain("is not a filter");
});

test("the failure mix refuses a filter that it cannot apply", async () => {
  expect(await getError("GET /mix?fix=417065e24a846468")).toEqual([400, expect.stringContaining("`fix`")]);
  expect(await getError("GET /releases?q=refund")).toEqual([400, expect.stringContaining("`q`")]);
});
