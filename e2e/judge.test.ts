import { setTimeout } from "node:timers/promises";
import { expect, it, onTestFinished } from "vitest";
import { startTestServer } from "./test-server";
import { sendHttpRequest, callApiOrThrow } from "./auth-client";
import { SUPPORTED_EXCHANGE, REFUNDS, sendAnswers, sendThumbsDown, UNSUPPORTED_EXCHANGE } from "./send-answers";
import { startSharedServer } from "./shared-server";
import { buildCompletion, diagnoseVerbatim, isConnectionTest, startMockLlm } from "./mock-llm";

let server = await startSharedServer();

const waitUntil = (read) => expect.poll(read, { timeout: 40_000, interval: 200 });
const fetchApi = (route) => server.get(`/api/v1${route}`);
const buildMismatchReply = (input) =>
  diagnoseVerbatim(input, {
    spans: input.spans.map(({ id }) => ({ id, label: "supported", source: 2, quote: "within 14 days" })),
    cause: "mismatch",
    faultySource: 2,
    explanation: "It is the old policy.",
  });
const buildVariants = (exchange, count) =>
  Array.from({ length: count }, (_, index) => ({ ...exchange, question: `${exchange.question} (${index})` }));

/** `createReply` handles every request except the connection test. */
async function createProject(name, createReply = diagnoseVerbatim) {
  const llm = await startMockLlm((input, request) =>
    isConnectionTest(input) ? diagnoseVerbatim(input) : createReply(input, request),
  );
  onTestFinished(llm.stop);
  const changeSetting = (setting, value) => callApiOrThrow(server, `PUT /settings/${setting}?project=${name}`, value);
  const saved = await changeSetting("llm", { url: llm.url, model: "stand-in", key: "sk-secret" });
  expect(JSON.stringify(saved)).not.toContain("sk-secret");
  return {
    llm,
    changeSetting,
    sendExchanges: (exchanges, release = "1.0.0") =>
      sendAnswers({ ...server, project: name }, exchanges, { "service.version": release }),
    getStatus: () => fetchApi(`/judge?project=${name}`),
  };
}

it("is off by default, provides the whole diagnosis once enabled, and makes one call for duplicate answers", async () => {
  const { llm, changeSetting, sendExchanges, getStatus } = await createProject("whole", buildMismatchReply);
  const [unsupportedTraceId, , supportedTraceId] = await sendExchanges([
    UNSUPPORTED_EXCHANGE,
    UNSUPPORTED_EXCHANGE,
    SUPPORTED_EXCHANGE,
  ]);
  expect((await server.post(`/api/v1/answers/${unsupportedTraceId}/judgement`, {})).status).toBe(409);
  expect(llm.requests).toEqual([]);

  await changeSetting("judge", { enabled: true, samplePercent: 0 });
  await waitUntil(async () => (await fetchApi("/answers?project=whole&cause=mismatch")).items).toHaveLength(2);
  expect((await fetchApi(`/answers/${unsupportedTraceId}`)).diagnosis).toMatchObject({
    checker: "llm",
    cause: "mismatch",
    basis: "suspected",
    confidence: 0.85,
    measuredCause: "unsupported",
    reason: expect.stringContaining("It is the old policy."),
    claims: [{ verdict: "supported", quote: REFUNDS }, { verdict: "supported" }],
    scores: { faithfulness: { value: 1 } },
  });
  expect(await fetchApi(`/answers/${unsupportedTraceId}/judgement`)).toMatchObject({
    state: "judged",
    opinion: { cause: "mismatch", reason: "It is the old policy.", pointer: { chunk: 1 }, model: "stand-in" },
  });
  expect(await getStatus()).toMatchObject({ state: "running", lastSuccess: expect.any(String), callsToday: 1 });
  expect(llm.listAnswerRequests()).toHaveLength(1);
  expect((await fetchApi(`/answers/${supportedTraceId}/judgement`)).state).toBe("not_chosen");

  await callApiOrThrow(server, `POST /answers/${supportedTraceId}/judgement`, {});
  await waitUntil(() => fetchApi(`/answers/${supportedTraceId}/judgement`)).toMatchObject({ state: "judged" });
});

it("judges complaints first, and reserves the end of the budget for them", async () => {
  const { llm, changeSetting, sendExchanges, getStatus } = await createProject("budget");
  const ids = await sendExchanges(buildVariants(SUPPORTED_EXCHANGE, 12));
  await sendThumbsDown(server, ids[3], "Wrong");
  await changeSetting("judge", { enabled: true, dailyLimit: 5, concurrency: 1 });
  await waitUntil(llm.listAnswerRequests).toHaveLength(4);
  expect((await getStatus()).message).toContain("reserved");
  expect(llm.listAnswerRequests()[0].data.conversation[0].text).toContain("(3)");

  const lateIds = await sendExchanges(buildVariants(UNSUPPORTED_EXCHANGE, 2));
  for (const id of lateIds) await sendThumbsDown(server, id, "Wrong");
  const listStates = async () =>
    (await Promise.all(lateIds.map((id) => fetchApi(`/answers/${id}/judgement`))))
      .map(({ state }) => String(state))
      .sort();
  await waitUntil(listStates).toEqual(["judged", "waiting"]);
  expect([(await getStatus()).state, llm.listAnswerRequests().length]).toEqual(["over_budget", 5]);
});

it("keeps as many calls in flight as its concurrency, and no more", async () => {
  const { promise: requestBarrier, resolve: releaseRequests } = Promise.withResolvers();
  const project = await createProject("concurrent", (input) => requestBarrier.then(() => diagnoseVerbatim(input)));
  await project.sendExchanges(buildVariants(SUPPORTED_EXCHANGE, 9));
  await project.changeSetting("judge", { enabled: true, concurrency: 3 });
  await waitUntil(project.llm.listAnswerRequests).toHaveLength(3);
  await setTimeout(1500);
  expect(project.llm.listAnswerRequests()).toHaveLength(3);
  releaseRequests();
  await waitUntil(project.getStatus).toMatchObject({ backlog: { answers: 0 }, callsToday: 9 });
});

it("skips an answer that the model refuses, and does not count it as an outage", async () => {
  const createReply = () => buildCompletion(null, { finish_reason: "content_filter" });
  const { changeSetting, sendExchanges, getStatus } = await createProject("refusing", createReply);
  const [unsupportedTraceId] = await sendExchanges([UNSUPPORTED_EXCHANGE]);
  await changeSetting("judge", { enabled: true });
  const skipped = [{ why: expect.stringContaining("content filter") }];
  await waitUntil(getStatus).toMatchObject({ state: "running", backlog: { answers: 0 }, callsToday: 1, skipped });
  expect((await fetchApi(`/answers/${unsupportedTraceId}`)).cause).toBe("unsupported");
});

it("waits for the whole of Retry-After, and keeps the answer in the backlog", async () => {
  const createReply = () => Response.json({}, { status: 429, headers: { "retry-after": "3600" } });
  const { changeSetting, sendExchanges, getStatus } = await createProject("limited", createReply);
  await sendExchanges([UNSUPPORTED_EXCHANGE]);
  await changeSetting("judge", { enabled: true });
  await waitUntil(getStatus).toMatchObject({ state: "failing", backlog: { answers: 1 }, skipped: [] });
  const [hour] = /\d\d(?=:\d\d:)/.exec((await getStatus()).message);
  // The hour may have changed since the failure.
  const expectedHours = [3_600_000, 3_540_000].map((delayMs) => new Date(Date.now() + delayMs).getUTCHours());
  expect(expectedHours).toContain(Number(hour));
});

it("rebuilds a diagnosis after a new analysis, and calls again only if the rules changed", async () => {
  const createReply = (input) => {
    const rule = input.prompt.find(({ text }) => text === "Be warm.");
    return diagnoseVerbatim(input, rule && { cause: "instruction", brokenRules: [{ id: rule.id, span: 1 }] });
  };
  const { llm, changeSetting, sendExchanges } = await createProject("rules", createReply);
  const [id] = await sendExchanges([SUPPORTED_EXCHANGE]);
  const getDiagnosis = async () => (await server.getAnswerByTraceId(id)).diagnosis;
  await changeSetting("judge", { enabled: true });
  await waitUntil(getDiagnosis).toMatchObject({ checker: "llm", cause: "none" });

  await changeSetting("rules", { rules: [{ text: 'Never say "free".', route: "sales" }] });
  await waitUntil(getDiagnosis).toMatchObject({ checker: "llm", cause: "none" });
  expect(llm.listAnswerRequests()).toHaveLength(1);

  await changeSetting("rules", { rules: [{ text: "Be warm.", promptVersion: "prompt-7" }] });
  await waitUntil(getDiagnosis).toMatchObject({ checker: "llm", cause: "instruction" });
  expect((await getDiagnosis()).rules[0]).toMatchObject({ rule: "Be warm.", from: "team", state: "broken" });
});

it("compares releases on their random samples, by one model, whatever the complaints", async () => {
  const project = await createProject("releases", (input) =>
    input.conversation[0].text.startsWith("Stale") ? buildMismatchReply(input) : diagnoseVerbatim(input),
  );
  const staleExchange = { ...SUPPORTED_EXCHANGE, question: "Stale?" };
  const ids = await project.sendExchanges(
    [...buildVariants(staleExchange, 30), ...buildVariants(SUPPORTED_EXCHANGE, 270)],
    "1",
  );
  await project.sendExchanges([...buildVariants(staleExchange, 180), ...buildVariants(SUPPORTED_EXCHANGE, 120)], "2");
  const compareReleases = () => fetchApi("/releases/compare?project=releases&baseline=1&candidate=2");
  expect(await compareReleases()).toMatchObject({ checker: "words", verdict: "unclear", llm: null });

  const sampleSizes = { baseline: 100, candidate: 100 };
  await project.changeSetting("judge", { enabled: true, releaseSampleSize: 100, dailyLimit: 5000 });
  await waitUntil(compareReleases).toMatchObject({
    llm: { version: expect.stringMatching(/^stand-in@/), sampleSizes },
  });
  const { checker, causes } = await compareReleases();
  expect([checker, causes.mismatch.verdict]).toEqual(["llm", "worse"]);
  const { behind: regressions } = await fetchApi("/releases/differences?project=releases&baseline=1&candidate=2");
  expect(regressions[0].findings[0].message).toContain("It is the old policy.");

  for (const traceId of ids.slice(0, 30)) await callApiOrThrow(server, "POST /feedback", { traceId, rating: "down" });
  const listMismatches = () => fetchApi("/answers?project=releases&release=1&cause=mismatch");
  await waitUntil(async () => (await listMismatches()).items).toHaveLength(30);
  expect((await compareReleases()).causes.mismatch.baseline).toEqual(causes.mismatch.baseline);

  // The budget lets the second model diagnose one sample, and not the other.
  await waitUntil(project.getStatus).toMatchObject({ backlog: { answers: 0 } });
  const { callsToday } = await project.getStatus();
  await project.changeSetting("judge", { dailyLimit: Math.ceil((callsToday + 110) / 0.8) });
  await project.changeSetting("llm", { model: "second" });
  await waitUntil(project.getStatus).toMatchObject({ message: expect.stringContaining("reserved") });
  expect(await compareReleases()).toMatchObject({ checker: "words", llm: null });
});

it("tests unsaved values without storing them, and never sends a stored key to another URL", async () => {
  const { llm } = await createProject("typed");
  const otherLlm = await startMockLlm(diagnoseVerbatim);
  onTestFinished(otherLlm.stop);
  const sendTest = (change) => sendHttpRequest(server.url, "POST /api/v1/judge/test?project=typed", {}, change);
  expect(JSON.parse((await sendTest({ model: "typed" })).text)).toMatchObject({ isCorrect: true });
  expect(llm.requests).toMatchObject([{ body: { model: "typed" }, headers: { authorization: "Bearer sk-secret" } }]);
  expect([(await sendTest({ url: otherLlm.url })).status, otherLlm.requests]).toEqual([400, []]);
  expect((await sendTest({ url: otherLlm.url, key: null })).status).toBe(200);
  expect(otherLlm.requests[0].headers.authorization).toBeUndefined();
  expect((await fetchApi("/settings/llm?project=typed")).value).toMatchObject({ url: llm.url, model: "stand-in" });
  expect((await fetchApi("/judge?project=typed")).state).toBe("off");
});

it("never reports running with a failing URL, even with nothing to judge", async () => {
  const llm = await startMockLlm(() => 404);
  onTestFinished(llm.stop);
  await callApiOrThrow(server, "PUT /judge?project=broken", { url: llm.url, model: "m" });
  const states = new Set();
  await waitUntil(async () => {
    const status = await fetchApi("/judge?project=broken");
    states.add(status.state);
    return status;
  }).toMatchObject({ state: "failing", message: expect.stringContaining("returned HTTP 404"), callsToday: 0 });
  expect(states).not.toContain("running");
});

it("is on for every project if the variables name a model, until a project turns it off", async () => {
  const llm = await startMockLlm(diagnoseVerbatim);
  onTestFinished(llm.stop);
  const dedicatedServer = await startTestServer({
    env: { RAGCAUSE_LLM_URL: llm.url, RAGCAUSE_LLM_MODEL: "m", RAGCAUSE_LLM_KEY: "sk-env" },
  });
  await callApiOrThrow(dedicatedServer, "PUT /settings/judge?project=private", { enabled: false });
  await sendAnswers({ ...dedicatedServer, project: "private" }, [SUPPORTED_EXCHANGE]);
  const [id] = await sendAnswers(dedicatedServer, [UNSUPPORTED_EXCHANGE]);
  await waitUntil(() => dedicatedServer.getAnswerByTraceId(id)).toMatchObject({ diagnosis: { checker: "llm" } });
  expect(llm.listAnswerRequests()).toMatchObject([{ headers: { authorization: "Bearer sk-env" } }]);
});

it("reports a model that hangs, and resumes after a crash", async () => {
  let isHanging = true;
  const project = await createProject("hanging", (input) => (isHanging ? null : buildMismatchReply(input)));
  const { llm, changeSetting, getStatus } = project;
  const [id] = await project.sendExchanges([UNSUPPORTED_EXCHANGE]);
  await changeSetting("llm", { timeoutSeconds: 1 });
  await changeSetting("judge", { enabled: true });
  await waitUntil(getStatus).toMatchObject({
    state: "failing",
    message: expect.stringContaining("timed out after 1 s"),
    lastSuccess: null,
    backlog: { answers: 1, oldest: expect.any(String) },
  });

  const { callsToday } = await getStatus();
  await changeSetting("llm", { timeoutSeconds: 60 });
  await waitUntil(async () => (await getStatus()).callsToday).toBeGreaterThan(callsToday);
  await server.kill("SIGKILL");
  isHanging = false;
  server = await startTestServer({ data: server.data });
  await waitUntil(getStatus).toMatchObject({ state: "running", backlog: { answers: 0 } });
  expect(await fetchApi(`/answers/${id}`)).toMatchObject({
    cause: "mismatch",
    diagnosis: { measuredCause: "unsupported" },
  });
  expect(llm.requests.at(-1).headers.authorization).toBe("Bearer sk-secret");
});
