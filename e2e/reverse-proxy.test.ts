import { readFileSync } from "node:fs";
import { connect } from "node:net";
import { text } from "node:stream/consumers";
import { describe, expect, test } from "vitest";
import { encodeJsonExport, generateTraceId, buildRagSpans } from "./otlp";
import { createTestApiKey, addSignedInUser, sendHttpRequest, type RequestHeaders } from "./auth-client";
import { startSharedServer } from "./shared-server";
import { hasNginx, startNginx } from "./system-servers";

const server = await startSharedServer();
const FORBIDDEN_RESPONSE = { status: 403, text: expect.stringContaining("until a user exists") };
const NAVIGATION_HEADERS = { "upgrade-insecure-requests": "1", connection: "keep-alive" };
const traces = encodeJsonExport(buildRagSpans(generateTraceId()));

test("with no login, HTTP/1.0 is refused", async () => {
  const socket = connect(Number(new URL(server.url).port), "127.0.0.1");
  socket.write("GET /api/v1/status HTTP/1.0\r\nHost: 127.0.0.1\r\n\r\n");
  expect(await text(socket)).toMatch(/^HTTP\/1.1 403 .*HTTP\/1.0/s);
});

test.each<RequestHeaders>([NAVIGATION_HEADERS, { connection: "close" }, { host: "localhost:8080" }])(
  "with no login, a direct request with %o is served",
  async (headers) => expect((await sendHttpRequest(server.url, "GET /api/v1/status", headers)).status).toBe(200),
);

describe.runIf(hasNginx)("behind nginx", () => {
  test("with no login, a bare proxy_pass is refused on both ports", async () => {
    const dashboardProxy = await startNginx(`proxy_pass ${server.url};`);
    for (const route of ["GET /answers", "GET /api/v1/answers"])
      expect(await sendHttpRequest(dashboardProxy, route)).toMatchObject(FORBIDDEN_RESPONSE);
    for (const proxy of [dashboardProxy, await startNginx(`proxy_pass ${server.otlpUrl};`)])
      expect(await sendHttpRequest(proxy, "POST /v1/traces", {}, traces)).toMatchObject(FORBIDDEN_RESPONSE);
  });

  test.each(["", 'proxy_set_header Connection "";', "proxy_set_header Connection upgrade;"])(
    "with no login, a browser is refused over HTTP/1.1 too: %s",
    async (directive) => {
      const proxy = await startNginx(`proxy_pass ${server.url}; proxy_http_version 1.1; ${directive}`);
      expect(await sendHttpRequest(proxy, "GET /answers", NAVIGATION_HEADERS)).toMatchObject(FORBIDDEN_RESPONSE);
    },
  );

  test("the documented configuration is refused with no login, and works with one", async () => {
    const [, directives] = /location \/ \{(.+?)\}/s.exec(readFileSync("docs/running.md", "utf8"));
    const proxy = await startNginx(directives.replace("http://127.0.0.1:3000", server.url));
    expect(await sendHttpRequest(proxy, "GET /api/v1/answers")).toMatchObject(FORBIDDEN_RESPONSE);

    Object.assign(server.headers, await addSignedInUser(server, "owner@example.com", "admin"));
    expect((await sendHttpRequest(proxy, "GET /api/v1/answers")).status).toBe(401);
    expect((await sendHttpRequest(proxy, "GET /answers", { ...NAVIGATION_HEADERS, ...server.headers })).status).toBe(
      200,
    );
    const headers = { "x-api-key": await createTestApiKey(server, "ingest") };
    expect((await sendHttpRequest(proxy, "POST /v1/traces", headers, traces)).status).toBe(200);
  });
});
