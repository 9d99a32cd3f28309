import { expect, test } from "vitest";
import { generateTraceId, buildRagSpans, REFUNDS, sendSpans } from "./otlp";
import { createTestApiKey, addSignedInUser, sendHttpRequest } from "./auth-client";
import { startSharedServer } from "./shared-server";

const server = await startSharedServer();
const BASE_URLS = [server.url, server.otlpUrl];

test("the link that Langfuse's client builds opens the answer, from either port", async () => {
  const traceId = generateTraceId();
  await sendSpans(server, buildRagSpans(traceId));
  await server.waitUntilIdle();
  for (const baseUrl of BASE_URLS) {
    const { data } = await (await fetch(`${baseUrl}/api/public/projects`)).json();
    expect(data).toEqual([
      { id: "all", name: "all", organization: { id: expect.any(String), name: expect.any(String) }, metadata: {} },
    ]);
    const page = await fetch(`${baseUrl}/project/${data[0].id}/traces/${traceId}`);
    expect([page.url, await page.text()]).toEqual([
      `${server.url}/answers/${traceId}`,
      expect.stringContaining(REFUNDS),
    ]);
  }
});

test("Phoenix's client gets a server version that supports session annotations", async () => {
  for (const baseUrl of BASE_URLS)
    expect(await sendHttpRequest(baseUrl, "GET /arize_phoenix_version")).toMatchObject({ status: 200, text: "12.0.0" });
});

test("with a login, the project list checks the key and names only its project", async () => {
  Object.assign(server.headers, await addSignedInUser(server, "owner@example.com", "admin"));
  const key = await createTestApiKey(server, "ingest", "help/desk");
  for (const baseUrl of BASE_URLS) {
    const listProjects = (secret: string) =>
      sendHttpRequest(baseUrl, "GET /api/public/projects", { authorization: `Basic ${btoa(`ragcause:${secret}`)}` });
    expect((await listProjects("rgc_wrong")).status).toBe(401);
    expect(JSON.parse((await listProjects(key)).text).data).toMatchObject([{ id: "help%2Fdesk", name: "help/desk" }]);
    expect((await fetch(`${baseUrl}/project/help%2Fdesk/traces/${generateTraceId()}`)).url).toContain("/sign-in?next=");
  }
});
