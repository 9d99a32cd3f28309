import { once } from "node:events";
import { readdirSync } from "node:fs";
import { createServer } from "node:http";
import { afterAll, describe, expect, test } from "vitest";
import { INTAKE_ROUTES } from "@/lib/ingest/receiver/routes";
import { ENDPOINTS } from "../app/api/endpoints";
import { SCORE_NAMES } from "../lib/diagnosis/scores";
import { fetchOpenApiDocument } from "./api-document";
import { generateTraceId, buildRagSpans, sendSpans, formatSpanId } from "./otlp";
import { createTestApiKey, addSignedInUser, buildBearerHeader, sendHttpRequest, callApiOrThrow } from "./auth-client";
import {
  INTAKE_PERMISSIONS,
  PAGE_QUERIES,
  EVAL_RESULT,
  buildApiAccessCases,
  SECRET,
  TRACE_ID,
  type RoutePermission,
} from "./route-permissions";
import { startSharedServer } from "./shared-server";

const server = await startSharedServer();
const webhookServer = createServer((_, response) => response.end("{}"));
await once(webhookServer.listen(0, "127.0.0.1"), "listening");
afterAll(() => void webhookServer.close());

// All data in the project "shop" contains the marker "quokka".
const result = { ...EVAL_RESULT, scores: Object.fromEntries(SCORE_NAMES.map((name) => [name, null])) };
const texts = { question: "What does the quokka eat?", answer: "I don't know.", chunks: ["A quokka hops."] };
await sendSpans(server, buildRagSpans(generateTraceId()), { "service.name": "other" });
await sendSpans(server, buildRagSpans(generateTraceId(), texts), { "service.version": "1" });
await sendSpans(server, buildRagSpans(TRACE_ID, { ...texts, root: { "session.id": "chat" } }), {
  "service.version": "2",
});
await callApiOrThrow(server, "POST /feedback", { traceId: TRACE_ID, rating: "down", comment: "Poor quokka" });
await callApiOrThrow(server, "POST /evals/cases?project=shop", { caseId: "case", question: texts.question });
await callApiOrThrow(server, "POST /evals/runs/run/results?project=shop", { results: [result] });
await callApiOrThrow(server, "PUT /evals/runs/run?project=shop", { k: 5 });
const upload = await callApiOrThrow(server, "POST /documents?project=shop", {
  documents: [{ source: "quokka.md", text: "Zoo." }],
});
const { importId } = await callApiOrThrow(
  server,
  "POST /import?project=shop&name=quokka.csv",
  Buffer.from("question\nQuokka?"),
);
const url = `http://127.0.0.1:${webhookServer.address().port}/${SECRET}`;
for (const [name, value] of Object.entries({
  alerts: { url },
  "ticket-webhook": { url },
  llm: { key: SECRET },
  github: { token: SECRET },
}))
  await callApiOrThrow(server, `PUT /settings/${name}?project=shop`, value);
await server.waitUntilIdle();
const [document] = (await callApiOrThrow(server, "GET /documents?project=shop")).items;
const RESOURCE_IDS = {
  answers: TRACE_ID,
  traces: TRACE_ID,
  documents: upload.ids[0],
  chunks: (await callApiOrThrow(server, `GET /documents/${document.id}?project=shop`)).chunks[0].id,
  imports: importId,
  cases: "case",
  runs: "run",
  sessions: "chat",
  fixes: (await callApiOrThrow(server, "GET /fixes?project=shop")).items[0].id,
  keys: (await callApiOrThrow(server, "POST /keys", { name: "quokka", scope: "read", project: "shop" })).id,
};
await callApiOrThrow(server, "PUT /settings/llm?project=shop", { url, model: "writer", key: SECRET });
for (const [name, path] of [
  ["replays", `/answers/${TRACE_ID}/replays`],
  ["group-replays", `/fixes/${RESOURCE_IDS.fixes}/replays?project=shop`],
])
  RESOURCE_IDS[name] = (await callApiOrThrow(server, `POST ${path}`, { addChunks: ["A quokka eats leaves."] })).id;
await callApiOrThrow(server, "PUT /settings/llm?project=shop", { url: null, model: null, key: SECRET });
const substituteIds = (path: string) =>
  path
    .replace(/([\w-]+)\/(?::id|\[id\])/, (_, resourceName) => `${resourceName}/${RESOURCE_IDS[resourceName]}`)
    .replace("[spanId]", formatSpanId(2));

const WRITE_PERMISSIONS = ["feedback", "ingest", "read", "review", "admin"];
const createKeyHeaders = async (scope: string, project: string) =>
  buildBearerHeader(await createTestApiKey(server, scope, project));
Object.assign(server.headers, await addSignedInUser(server, "owner@example.com", "admin"));
const createUserHeaders = (role: string, project: string) =>
  addSignedInUser(server, `${role}@${project}.example.com`, role, project);
const CALLERS = [
  { name: "nobody", headers: {}, rights: [] },
  { name: "a wrong key", headers: buildBearerHeader("rgc_wrong"), rights: [] },
  { name: "a wrong cookie", headers: { cookie: "ragcause.session_token=wrong" }, rights: [] },
  { name: "another site's page", headers: { ...server.headers, "sec-fetch-site": "same-site" }, rights: [] },
  {
    name: "another project's admin",
    headers: await createUserHeaders("admin", "other"),
    rights: [...WRITE_PERMISSIONS, "grant"],
    foreign: true,
  },
  {
    name: "another project's key",
    headers: await createKeyHeaders("write", "other"),
    rights: WRITE_PERMISSIONS,
    foreign: true,
  },
  { name: "a feedback key", headers: await createKeyHeaders("feedback", "shop"), rights: ["feedback"] },
  { name: "an ingest key", headers: await createKeyHeaders("ingest", "shop"), rights: ["feedback", "ingest"] },
  { name: "a read key", headers: await createKeyHeaders("read", "shop"), rights: ["read"] },
  {
    name: "a read key of all projects",
    headers: await createKeyHeaders("read", ""),
    rights: ["read", "read everywhere"],
  },
  { name: "a viewer", headers: await createUserHeaders("viewer", "shop"), rights: ["read"] },
  { name: "a reviewer", headers: await createUserHeaders("reviewer", "shop"), rights: ["feedback", "read", "review"] },
  { name: "a write key", headers: await createKeyHeaders("write", "shop"), rights: WRITE_PERMISSIONS },
  { name: "an admin", headers: await createUserHeaders("admin", "shop"), rights: [...WRITE_PERMISSIONS, "grant"] },
  {
    name: "an admin of all projects",
    headers: server.headers,
    rights: [...WRITE_PERMISSIONS, "grant", "read everywhere", "admin everywhere", "grant everywhere"],
  },
];
// Each caller's permissions come from the same queries on every route, so PostgreSQL skips most combinations.
const PAGE_CALLERS = process.env.TEST_POSTGRES_URL ? CALLERS.filter(({ name }) => name.includes("admin")) : CALLERS;
const hasRoutePermission = ({ rights }: (typeof CALLERS)[number], permission: RoutePermission) =>
  permission === "anyone" || rights.includes(permission);
const API_ACCESS_CASES = buildApiAccessCases(result);
const { document: openApiSpec, toZodSchema } = await fetchOpenApiDocument(server);

test("every route in the code has an entry", () => {
  const pages = readdirSync("app", { recursive: true, encoding: "utf8" })
    .filter((file) => /(?:^|\/)(?:page\.tsx|route\.ts)$/.test(file))
    .map((file) => `/${file.replace(/\/?\w+\.tsx?$/, "")}`);
  expect(Object.keys(PAGE_QUERIES).sort()).toEqual(pages.sort());
  expect(Object.keys(API_ACCESS_CASES).sort()).toEqual(ENDPOINTS.map(({ method, path }) => `${method} ${path}`).sort());
  expect(new Set(Object.keys(INTAKE_PERMISSIONS))).toEqual(new Set(INTAKE_ROUTES.keys()));
});

test.each(Object.entries(PAGE_QUERIES).filter(([path]) => path !== "/sign-in"))("the page %s", async (path, query) => {
  for (const caller of PAGE_CALLERS) {
    const fetchPage = (project: string) =>
      sendHttpRequest(server.url, `GET ${substituteIds(path)}?${query}&project=${project}`, caller.headers);
    const { status, headers, text } = await fetchPage("shop");
    const authorizedResult = path === "/" ? [307, "/inbox"] : [200, undefined];
    const expected = hasRoutePermission(caller, "read") ? authorizedResult : [302, "/sign-in"];
    const actual = caller.foreign ? [] : [status, headers.location?.split("?")[0]];
    expect([caller.name, ...actual]).toEqual([caller.name, ...(caller.foreign ? [] : expected)]);
    expect(text).not.toContain(SECRET);
    const otherProjectText = caller.foreign ? text + (await fetchPage("")).text + (await fetchPage("other")).text : "";
    expect(otherProjectText).not.toMatch(/quokka/i);
  }
});

test.each(Object.entries(INTAKE_PERMISSIONS))("intake's %s, on both ports", async (path, permission) => {
  for (const caller of CALLERS) {
    const isKey = "authorization" in caller.headers && caller.rights.length > 0;
    const expected = !isKey ? 401 : hasRoutePermission(caller, permission) ? "let in" : 403;
    for (const baseUrl of [server.url, server.otlpUrl]) {
      const { status } = await sendHttpRequest(baseUrl, `POST ${path}`, caller.headers, "{");
      expect([caller.name, [200, 400].includes(status) ? "let in" : status]).toEqual([caller.name, expected]);
    }
  }
});

describe.each(Object.entries(API_ACCESS_CASES))(
  "%s",
  (route, { right: permission, query = "", body, status: expected = 200, own: isProjectless }) => {
    const [method, path] = route.replace(":id", "{id}").split(" ");
    const operation = openApiSpec.paths[`/api/v1${path}`][method.toLowerCase()];
    const hasProjectParameter = operation.parameters.some(({ name }) => name === "project");
    const sendRequest = (headers: object, project = "shop", requestBody = body) =>
      sendHttpRequest(
        server.url,
        `${substituteIds(route).replace(" ", " /api/v1")}?${query}&project=${hasProjectParameter ? project : ""}`,
        headers,
        requestBody,
      );

    test.skipIf(process.env.TEST_POSTGRES_URL)("rejects callers without the permission", async () => {
      for (const caller of CALLERS.filter((candidate) => !hasRoutePermission(candidate, permission))) {
        // The body of an unauthenticated request is never parsed.
        const { status } = await sendRequest(caller.headers, "shop", body && !caller.rights.length ? "{" : body);
        expect([caller.name, status]).toEqual([caller.name, caller.rights.length ? 403 : 401]);
      }
    });

    test.skipIf(permission === "anyone")("shows another project nothing", async () => {
      for (const caller of CALLERS.filter(
        (candidate) => candidate.foreign && hasRoutePermission(candidate, permission),
      )) {
        const responses = [await sendRequest(caller.headers), await sendRequest(caller.headers, "")];
        if (route.startsWith("GET")) responses.push(await sendRequest(caller.headers, "other"));
        expect(isProjectless ? [200] : [403, 404]).toContain(responses[0].status);
        for (const { text } of responses) expect(text).not.toMatch(/quokka|"shop"/i);
      }
    });

    test("accepts callers with the permission, responds as documented, and leaks no secret", async () => {
      const schema = toZodSchema(operation.responses[200]);
      const { response } = ENDPOINTS.find((endpoint) => `${endpoint.method} ${endpoint.path}` === route);
      const statuses = [];
      for (const caller of CALLERS.filter(
        (candidate) => hasRoutePermission(candidate, permission) && !candidate.foreign,
      )) {
        const { status, headers, text } = await sendRequest(caller.headers);
        const isJson = status === 200 && headers["content-type"] === "application/json";
        expect(isJson ? schema.safeParse(JSON.parse(text)).error : undefined).toBeUndefined();
        // Parsing drops the fields that `response` does not describe.
        const json = isJson && response ? JSON.parse(text) : undefined;
        expect(json && response.parse(json)).toEqual(json);
        expect(text).not.toContain(SECRET);
        statuses.push(status);
      }
      expect(statuses[0]).toBe(expected);
      // Later callers can get 404 or 409, because the first one has deleted or created the resource.
      expect(statuses.filter((status) => ![expected, 404, 409].includes(status))).toEqual([]);
      expect(server.log()).not.toMatch(new RegExp(`${SECRET}|quokka`));
    });
  },
);
