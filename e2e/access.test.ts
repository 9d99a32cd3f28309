import { describe, expect, test } from "vitest";
import { createTurn, getTurnSpanId } from "./chat-session";
import { toJsonLines, runCliWithEnv, createTempFile } from "./cli";
import { callGrpc, TRACE_EXPORT_METHOD } from "./grpc";
import {
  buildOtlpAttributes,
  encodeJsonExport,
  encodeProtobufExport,
  generateTraceId,
  postOtlp,
  buildRagSpans,
  buildSpan,
} from "./otlp";
import { startTestServer } from "./test-server";
import {
  createTestApiKey,
  addSignedInUser,
  buildBearerHeader,
  sendHttpRequest,
  extractCookieHeader,
  callApiOrThrow,
  PASSWORD,
  postSignIn,
  type RequestHeaders,
} from "./auth-client";
import { ensureTestDatabase } from "./postgres";
import { startSharedServer } from "./shared-server";

const server = await startSharedServer();
const fetchStatus = async (route: string, headers: RequestHeaders, body?: unknown) =>
  (await sendHttpRequest(server.url, route, headers, body)).status;
const ROW = { question: "Is it open?", answer: "It is open.", chunks: ["It is open."] };

describe("with no login", () => {
  const traces = encodeJsonExport(buildRagSpans(generateTraceId()));

  test.each<RequestHeaders>([
    { host: "rebound.example.com" },
    { "x-forwarded-for": "203.0.113.9" },
    { forwarded: "for=_hidden" },
  ])("rejects a request with %o on both ports, with a message to create a user", async (headers) => {
    for (const [baseUrl, route, body] of [
      [server.url, "GET /answers"],
      [server.url, "GET /api/v1/answers"],
      [server.url, "POST /v1/traces", traces],
      [server.otlpUrl, "POST /v1/traces", traces],
    ])
      expect(await sendHttpRequest(baseUrl, route, headers, body)).toMatchObject({
        status: 403,
        text: expect.stringContaining("until a user exists"),
      });
  });

  test.each<RequestHeaders>([{ origin: "http://localhost:1" }, { origin: "null" }, { "sec-fetch-site": "same-site" }])(
    "a cross-site request with %o can only post feedback",
    async (headers) => {
      expect(await fetchStatus("GET /api/v1/answers", headers)).toBe(403);
      expect(await fetchStatus("GET /answers", headers)).toBe(302);
      expect(await fetchStatus("DELETE /api/v1/demo", headers)).toBe(403);
      expect(await fetchStatus("PUT /api/v1/people", headers, { email: "a@example.com", role: "admin" })).toBe(403);
      for (const baseUrl of [server.url, server.otlpUrl])
        expect((await sendHttpRequest(baseUrl, "POST /v1/traces", headers, traces)).status).toBe(403);
      expect(await fetchStatus("POST /api/v1/feedback", headers, { traceId: generateTraceId(), rating: "up" })).toBe(
        200,
      );
    },
  );

  test("a cross-site navigation opens the page, with a strict content security policy", async () => {
    const { status, headers } = await sendHttpRequest(server.url, "GET /answers", {
      "sec-fetch-site": "cross-site",
      "sec-fetch-dest": "document",
    });
    expect(status).toBe(200);
    expect(headers["content-security-policy"]).toMatch(
      /^default-src 'none'; script-src 'self' 'nonce-.*frame-ancestors 'none'/,
    );
  });
});

describe("after the CLI has created a user", () => {
  test("every route requires authentication, and the invitation link sets a password once", async () => {
    const env = { RAGCAUSE_DATABASE_URL: (await ensureTestDatabase(server.data)) ?? "" };
    const { stdout } = await runCliWithEnv(env, "user", "Owner@Example.com", "--data", server.data);
    const link = /http\S+/.exec(stdout)![0];
    expect(await fetchStatus("GET /api/v1/status", {})).toBe(401);
    expect((await postSignIn(server, "owner@example.com", "short", link)).status).toBe(400);
    const first = await postSignIn(server, "owner@example.com", PASSWORD, link);
    expect(first.headers["set-cookie"]![0]).toMatch(/HttpOnly; SameSite=Lax/);
    expect((await postSignIn(server, "owner@example.com", "another long password", link)).status).toBe(401);
    Object.assign(server.headers, extractCookieHeader(await postSignIn(server, " OWNER@example.com")));
    expect(
      await fetchStatus("GET /api/v1/status", {
        ...server.headers,
        host: "rag.example.com",
        "x-real-ip": "203.0.113.9",
      }),
    ).toBe(200);

    await sendHttpRequest(server.url, "POST /api/v1/auth/sign-out", extractCookieHeader(first));
    expect(await fetchStatus("GET /api/v1/status", extractCookieHeader(first))).toBe(401);
  });

  test("a role change applies immediately, the last admin cannot be demoted, and the audit trail records the change", async () => {
    const person = { email: "kim@example.com", project: "shop" };
    const userCookie = await addSignedInUser(server, person.email, "admin", "shop");
    expect(await fetchStatus("GET /api/v1/keys", userCookie)).toBe(200);
    await callApiOrThrow(server, "PUT /people", { ...person, role: "viewer" });
    expect(await fetchStatus("GET /api/v1/keys", userCookie)).toBe(403);
    await callApiOrThrow(server, "PUT /people", { ...person, role: null });
    expect(await fetchStatus("GET /api/v1/status", userCookie)).toBe(401);
    expect(
      await fetchStatus("PUT /api/v1/people", server.headers, { email: "owner@example.com", role: "viewer" }),
    ).toBe(409);
    expect((await callApiOrThrow(server, "GET /audit")).items[0]).toMatchObject({
      actor: "owner@example.com",
      action: "Removed kim@example.com",
    });
  });

  test("a password reset changes no role, and refuses a mistyped email", async () => {
    const env = { RAGCAUSE_DATABASE_URL: (await ensureTestDatabase(server.data)) ?? "" };
    const runUser = (...args: string[]) => runCliWithEnv(env, "user", ...args, "--data", server.data);
    const listRoles = async () => (await callApiOrThrow(server, "GET /people")).items;
    const email = "sam@example.com";
    await callApiOrThrow(server, "PUT /people", { email, role: "viewer", project: "shop" });
    const expectedRoles = await listRoles();
    for (const flags of [[], ["--reset"]]) {
      const { stdout } = await runUser(email, ...flags);
      expect(stdout).toContain("is viewer of shop.");
      const session = extractCookieHeader(await postSignIn(server, email, PASSWORD, /http\S+/.exec(stdout)![0]));
      expect(await fetchStatus("GET /api/v1/keys", session)).toBe(403);
    }
    expect(await runUser("sma@example.com", "--reset")).toMatchObject({ code: 2, stdout: "" });
    expect(await listRoles()).toEqual(expectedRoles);

    await runUser(email, "--admin");
    expect(await listRoles()).toContainEqual({ email, project: "", role: "admin" });
    await callApiOrThrow(server, "PUT /people", { email, role: null });
  });

  test("a key is accepted in each exporter's header format, determines the project, and is rejected once revoked", async () => {
    const key = await createTestApiKey(server, "ingest", "pinned");
    const buildBasicAuthHeader = (credentials: string) => ({ authorization: `Basic ${btoa(credentials)}` });
    const createSpans = () => buildRagSpans(generateTraceId());
    const headerVariants = [
      buildBearerHeader(key),
      { authorization: `Bearer%20${key}` },
      { "x-api-key": key },
      { api_key: key },
      buildBasicAuthHeader(`pk-lf-1:${key}`),
      buildBasicAuthHeader(`${key}:`),
    ];
    for (const headers of headerVariants) {
      for (const baseUrl of [server.url, server.otlpUrl])
        expect(
          (await postOtlp(baseUrl, encodeJsonExport(createSpans(), { "ragcause.project": "shop" }), headers)).status,
        ).toBe(200);
      await callGrpc(server.grpcUrl, TRACE_EXPORT_METHOD, encodeProtobufExport(createSpans()), { headers });
    }
    expect((await server.waitUntilIdle()).answers).toBe(headerVariants.length * 3);
    expect((await callApiOrThrow(server, "GET /answers?project=pinned")).items).toHaveLength(headerVariants.length * 3);
    expect(
      JSON.stringify([await callApiOrThrow(server, "GET /keys"), await callApiOrThrow(server, "GET /audit")]),
    ).not.toContain(key);

    await callApiOrThrow(server, `DELETE /keys/${key.slice(0, 12)}`);
    await expect(
      callGrpc(server.grpcUrl, TRACE_EXPORT_METHOD, encodeProtobufExport(createSpans()), {
        headers: buildBearerHeader(key),
      }),
    ).rejects.toMatchObject({ code: 16 });
  });

  test.each([
    ["a key of all projects", ""],
    ["a key of its own", "host"],
  ])("a trace sent with %s is isolated from another project that uses the same ids", async (_, keyProject) => {
    const [traceId, spanId] = [generateTraceId(), generateTraceId().slice(16)];
    const [globalKey, guestKey] = [
      buildBearerHeader(await createTestApiKey(server, "ingest")),
      buildBearerHeader(await createTestApiKey(server, "write", "guest")),
    ];
    const hostKey = buildBearerHeader(await createTestApiKey(server, "ingest", keyProject));
    const postWithKey = async (key: RequestHeaders, path: string, body: unknown) =>
      expect(await fetchStatus(`POST ${path}`, key, body)).toBeLessThan(300);
    const sendLlmSpan = (key: RequestHeaders, id: string) => {
      const llmSpan = { ...buildSpan(id, 1, { "gen_ai.operation.name": "chat" }), spanId };
      return postWithKey(key, "/v1/traces", encodeJsonExport([llmSpan], { "service.name": "host" }));
    };
    async function sendAllFeedbackKinds(key: RequestHeaders, marker: string) {
      const record = { traceId, spanId, eventName: "gen_ai.user.message", body: { stringValue: `${marker} asked` } };
      const resource = { attributes: buildOtlpAttributes({ "service.name": "host" }) };
      await postWithKey(key, "/v1/logs", { resourceLogs: [{ resource, scopeLogs: [{ logRecords: [record] }] }] });
      await postWithKey(key, "/api/v1/feedback", {
        traceId,
        rating: "down",
        comment: `${marker} voted`,
        userId: marker,
      });
      await postWithKey(key, "/api/public/scores", { traceId, name: "thumbs", value: 0, comment: `${marker} scored` });
      await postWithKey(key, "/api/public/scores", { traceId, name: `${marker} judged`, value: 1 });
      const result = { label: "thumbs_down", explanation: `${marker} annotated` };
      const annotation = { span_id: spanId, name: "note", annotator_kind: "HUMAN", identifier: `${marker}-2`, result };
      await postWithKey(key, "/v1/span_annotations", { data: [annotation] });
      await server.waitUntilIdle();
    }
    await sendLlmSpan(hostKey, traceId);
    await server.waitUntilIdle();
    for (const id of [traceId, `000${traceId.slice(3)}`]) await sendLlmSpan(guestKey, id);
    await sendAllFeedbackKinds(globalKey, "quokka");
    await sendAllFeedbackKinds(guestKey, "wombat");
    const erasureResponse = await sendHttpRequest(server.url, "POST /api/v1/end-users/delete?project=guest", guestKey, {
      userId: "quokka",
    });
    expect(JSON.parse(erasureResponse.text)).toEqual({ traces: 0, votes: 0, cases: 0, runs: 0 });

    async function listVisibleMarkers(project: string) {
      const readKey = buildBearerHeader(await createTestApiKey(server, "read", project));
      const { items } = await callApiOrThrow(server, `GET /answers?project=${project}&traceId=${traceId}`);
      const fetchAnswerPart = (pathSuffix: string) =>
        sendHttpRequest(server.url, `GET /api/v1/answers/${items[0].id}${pathSuffix}`, readKey);
      const responses = [items, ...(await Promise.all(["", "/spans", "/trace"].map(fetchAnswerPart)))];
      return [...new Set(JSON.stringify(responses).match(/(?:quokka|wombat) \w+/g))].sort();
    }
    const feedbackKinds = ["annotated", "asked", "judged", "scored", "voted"];
    // If both projects have their own keys, a vote sent with a global key has no known project. A log record names its
    // project.
    expect(await listVisibleMarkers("host")).toEqual(
      (keyProject ? ["asked"] : feedbackKinds).map((feedbackKind) => `quokka ${feedbackKind}`),
    );
    expect(await listVisibleMarkers("guest")).toEqual(feedbackKinds.map((feedbackKind) => `wombat ${feedbackKind}`));
  });

  test("a vote with a key of all projects does not go to the project that used its trace id first", async () => {
    const traceId = generateTraceId();
    const sendTurn = async (project: string, turn: number) => {
      const key = buildBearerHeader(await createTestApiKey(server, "ingest", project));
      await sendHttpRequest(server.url, "POST /v1/traces", key, encodeJsonExport(createTurn(traceId, turn)));
      await server.waitUntilIdle();
    };
    const postVote = (comment: string, fields = {}) =>
      callApiOrThrow(server, "POST /feedback", { traceId, rating: "down", comment, userId: comment, ...fields });
    const listComments = async (project: string) => {
      const { items } = await callApiOrThrow(server, `GET /answers?project=${project}`);
      const { feedback } = await callApiOrThrow(server, `GET /answers/${items[0].id}`);
      return [items[0].comment, feedback.map(({ comment }) => comment).sort()];
    };
    const { unmatchedFeedback } = await server.waitUntilIdle();
    await sendTurn("earlier", 1);
    await postVote("before the second trace");
    await sendTurn("later", 2);
    await postVote("ambiguous");
    expect(await listComments("earlier")).toEqual([null, []]);
    expect(await listComments("later")).toEqual([null, []]);
    expect((await server.waitUntilIdle()).unmatchedFeedback).toBe(unmatchedFeedback + 1);

    await postVote("by project", { project: "later" });
    await postVote("by span", { spanId: getTurnSpanId(2) });
    expect(await listComments("earlier")).toEqual([null, []]);
    expect(await listComments("later")).toEqual(["by span", ["by project", "by span"]]);
    const otherKey = buildBearerHeader(await createTestApiKey(server, "feedback", "earlier"));
    expect(await fetchStatus("POST /api/v1/feedback", otherKey, { traceId, rating: "up", project: "later" })).toBe(403);
    expect(await callApiOrThrow(server, "POST /end-users/delete?project=later", { userId: "ambiguous" })).toMatchObject(
      {
        votes: 1,
      },
    );
  });

  test("a project that joins a trace changes neither its labels nor the mask of its votes", async () => {
    const traceId = generateTraceId();
    await callApiOrThrow(server, "PUT /settings/masking?project=owner", { emails: true });
    await callApiOrThrow(server, "PUT /settings/attributes?project=joiner", { route: ["hidden"] });
    for (const project of ["owner", "joiner"]) {
      const key = buildBearerHeader(await createTestApiKey(server, "ingest", project));
      await sendHttpRequest(
        server.url,
        "POST /v1/traces",
        key,
        encodeJsonExport(buildRagSpans(traceId, { root: { hidden: project } })),
      );
      await server.waitUntilIdle();
    }
    await callApiOrThrow(server, "POST /feedback", {
      traceId,
      project: "owner",
      rating: "down",
      comment: "I am jo@example.com",
    });
    const listAnswers = async (project: string) =>
      (await callApiOrThrow(server, `GET /answers?project=${project}`)).items;
    expect(await listAnswers("joiner")).toMatchObject([{ route: "joiner", comment: null }]);
    expect(await listAnswers("owner")).toMatchObject([
      { route: expect.not.stringMatching("owner"), comment: expect.stringMatching(/^I am ‹email/) },
    ]);
  });

  test("an import accepts a session or a key, and writes only to the caller's project", async () => {
    const admin = await addSignedInUser(server, "lee@example.com", "admin", "files");
    const uploadFile = (query: string, content: string) =>
      sendHttpRequest(server.url, `POST /api/v1/import${query}`, admin, content);
    expect((await uploadFile("?project=files", toJsonLines([ROW]))).status).toBe(200);
    expect((await uploadFile("", encodeJsonExport(buildRagSpans(generateTraceId())))).status).toBe(200);
    const env = { RAGCAUSE_API_KEY: await createTestApiKey(server, "ingest", "files") };
    const file = createTempFile("rows.jsonl", toJsonLines([{ ...ROW, question: "Is it?" }]));
    const runImport = (project: string) =>
      runCliWithEnv(env, "import", file, "--url", server.url, "--project", project);
    expect(await runImport("shop")).toMatchObject({
      code: 2,
      stderr: expect.stringContaining("not allowed to send traces in this project"),
    });
    expect((await runImport("files")).code).toBe(0);
    await server.waitUntilIdle();
    expect((await callApiOrThrow(server, "GET /answers?project=files")).items).toHaveLength(3);
    expect((await callApiOrThrow(server, "GET /answers?project=shop")).items).toEqual([]);
  });

  test("ten wrong passwords lock an account, and a new link unlocks it", async () => {
    const email = "owner@example.com";
    const attempts = await Promise.all(Array.from({ length: 10 }, () => postSignIn(server, email, "wrong")));
    expect(attempts.map(({ status }) => status)).toEqual(Array(10).fill(401));
    expect((await postSignIn(server, email)).status).toBe(429);
    const { link } = await callApiOrThrow(server, "POST /people/link", { email });
    expect((await postSignIn(server, email, "a newer long password", link)).status).toBe(200);
    expect(await fetchStatus("GET /api/v1/status", server.headers)).toBe(401);
  });
});

test("on a non-loopback host, the printed link creates the first admin, and the demo still loads", async () => {
  const publicServer = await startTestServer({
    args: ["--host", "0.0.0.0", "--demo", "--url", "https://rag.example.com"],
  });
  expect((await sendHttpRequest(publicServer.url, "GET /api/v1/status")).status).toBe(401);
  await expect.poll(publicServer.output).toContain("token=");
  const response = await postSignIn(
    publicServer,
    "first@example.com",
    PASSWORD,
    /https:\S+token=\S+/.exec(publicServer.output())![0],
  );
  expect(response.headers["set-cookie"]![0]).toContain("Secure");
  Object.assign(publicServer.headers, extractCookieHeader(response));
  await expect
    .poll(async () => (await publicServer.get("/api/v1/status")).spans, { timeout: 40_000 })
    .toBeGreaterThan(0);
});
