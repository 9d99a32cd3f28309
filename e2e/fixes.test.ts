import { describe, expect, onTestFinished, test } from "vitest";
import { startRecordingServer } from "@/examples/help-centre/local-server";
import { BINS, createProjectApiClient, PARKING, buildPermitExchange, buildRefusedExchange } from "./fix-fixtures";
import { startPassageLlm } from "./passage-llm";
import { SUPPORTED_EXCHANGE, UNSUPPORTED_EXCHANGE } from "./send-answers";
import { startSharedServer } from "./shared-server";

const server = await startSharedServer();
const BEE_QUESTIONS = ["Can I keep bees on an allotment?", "Are bees allowed on my allotment plot?", "allotment bees"];
const stampWithCurrentTime = (exchange) => ({ ...exchange, time: new Date(Date.now() + 1).toISOString() });

test("groups questions by topic, and one decision labels a group but keeps earlier reviews", async () => {
  const client = createProjectApiClient(server, "topics");
  const [first] = await client.send(
    [...BEE_QUESTIONS, "Who repairs broken street lamps?"].map((question) => buildRefusedExchange(question)),
  );
  const { items } = await client.get("/fixes");
  expect(items.map(({ answers }) => answers)).toEqual([3, 1]);
  expect(items[0].title).toBe("No passage found for “allotment bees”");

  await client.change("POST", `/answers/${first}/review`, { cause: "missing_context", note: "mine" });
  const [lateTraceId] = await client.send([stampWithCurrentTime(buildRefusedExchange(BEE_QUESTIONS[0]))]);
  const decision = { cause: "none", note: "Not ours", through: items[0].lastSeen };
  const result = await client.change("POST", `/fixes/${items[0].id}/review`, decision);
  expect(result).toMatchObject({ labelled: 2, kept: 1 });
  expect((await server.getAnswerByTraceId(first)).review.note).toBe("mine");
  expect((await client.get("/calibration")).answers.reviews).toBe(1);
  expect((await server.getAnswerByTraceId(lateTraceId)).review).toBeNull();
  expect((await client.get(`/fixes/${items[0].id}`)).answers).toBe(2);
  const otherClient = createProjectApiClient(server, "other");
  await otherClient.send([UNSUPPORTED_EXCHANGE]);
  expect((await otherClient.call("POST", `/fixes/${items[0].id}/review`, decision)).status).toBe(404);

  const [changedAnswer] = (await client.get("/answers?q=ours")).items;
  await client.change("POST", `/answers/${changedAnswer.id}/review`, { cause: "route" });
  expect(await client.change("DELETE", `/group-reviews?time=${result.time}`)).toEqual({ removed: 1 });
  expect((await client.get("/answers?reviewed=true")).items).toHaveLength(2);
});

test("unsupported claims are grouped by how the answer deviates from its chunks", async () => {
  const client = createProjectApiClient(server, "ways");
  const unsupportedSentences = [
    "Every parcel travels by zeppelin from Antwerp.",
    "Gold members get a complimentary Swiss harmonica in 2031.",
  ];
  await client.send([
    UNSUPPORTED_EXCHANGE,
    ...[`${SUPPORTED_EXCHANGE.answer} ${unsupportedSentences[1]}`, unsupportedSentences.join(" ")].map((answer) => ({
      ...SUPPORTED_EXCHANGE,
      answer,
    })),
  ]);
  const { items } = await client.get("/fixes");
  expect(items.map(({ kind }) => kind).sort()).toEqual(["claims", "misquotes", "ungrounded"]);
});

test("a fixed group reopens in a later release, but not for late answers of the faulty one", async () => {
  const client = createProjectApiClient(server, "reopen");
  await client.send([SUPPORTED_EXCHANGE], "z-first");
  await client.send([stampWithCurrentTime(buildRefusedExchange(BEE_QUESTIONS[0]))], "m-faulty");
  const [{ id }] = (await client.get("/fixes")).items;
  await client.change("PUT", `/fixes/${id}`, { fixed: true });

  await Promise.all(
    ["m-faulty", "z-first"].map((release) =>
      client.send([stampWithCurrentTime(buildRefusedExchange(BEE_QUESTIONS[1]))], release),
    ),
  );
  expect(await client.get("/fixes?state=open")).toEqual({ items: [], counts: { open: 0, reopened: 0, fixed: 1 } });
  await client.send([stampWithCurrentTime(buildRefusedExchange(BEE_QUESTIONS[2]))], "a-later");
  expect((await client.get("/fixes?state=open")).items).toMatchObject([
    { id, state: "reopened", reopenedIn: "a-later" },
  ]);
  expect((await client.change("PUT", `/fixes/${id}`, { fixed: true })).state).toBe("fixed");
});

test("a topic stays fixed once its document is added, and a later failure names the missed passage", async () => {
  const client = createProjectApiClient(server, "added");
  onTestFinished((await startPassageLlm(server, "added")).stop);
  const question = "When are garden waste bins emptied?";
  await client.send([buildRefusedExchange(question, new Date(Date.now() - 60_000).toISOString())]);
  const [{ id }] = (await client.get("/fixes")).items;
  await client.change("PUT", `/fixes/${id}`, { fixed: true });
  await client.change("POST", "/documents", { documents: [{ source: "bins.md", text: BINS.text }] });
  await expect
    .poll(async () => (await client.open((await client.get("/answers")).items[0].traceId)).diagnosis.reason, {
      timeout: 30_000,
    })
    .toContain("may not have existed");
  expect((await client.get("/fixes")).items).toMatchObject([{ id, state: "fixed" }]);

  // With one release, nothing can have vanished since an earlier one.
  await client.send([stampWithCurrentTime(buildRefusedExchange(question))]);
  await expect
    .poll(async () => (await client.get("/fixes?state=open")).items, { timeout: 30_000 })
    .toMatchObject([{ kind: "passage" }]);
});

test("a problem stays one group, with its owner, when the prompt's version changes", async () => {
  const client = createProjectApiClient(server, "prompts");
  await client.send([SUPPORTED_EXCHANGE], "1");
  await client.send([stampWithCurrentTime({ ...UNSUPPORTED_EXCHANGE, promptVersion: "v1" })], "2");
  const [{ id, title }] = (await client.get("/fixes")).items;
  expect(title).toBe("Answers misstate what a chunk says (prompt v1)");
  await client.change("PUT", `/fixes/${id}`, { owner: " Search team " });

  await client.send([stampWithCurrentTime({ ...UNSUPPORTED_EXCHANGE, promptVersion: "v2" })], "3");
  const { items } = await client.get("/fixes");
  expect(items).toMatchObject([{ id, answers: 2, owner: "Search team", onset: { baseline: "1", candidate: "2" } }]);
  expect(items[0].title).toBe("Answers misstate what a chunk says");
  expect(items[0].parts.map(({ name }) => name)).toEqual(expect.arrayContaining(["prompt v1", "prompt v2"]));
  expect((await client.get(`/fixes/${id}/ticket`)).markdown).toContain("Owner: ` Search team `");
  expect(await client.change("PUT", `/fixes/${id}`, { fixed: true })).toMatchObject({ owner: "Search team" });
  expect(await client.change("PUT", `/fixes/${id}`, { owner: "" })).toMatchObject({ owner: null, state: "fixed" });
});

test("complaints that no check explains are grouped by the document behind their answers", async () => {
  const client = createProjectApiClient(server, "complaints");
  const [first, second] = await client.send([
    buildPermitExchange(PARKING),
    buildPermitExchange(PARKING),
    buildPermitExchange(PARKING),
  ]);
  for (const traceId of [first, second]) await client.change("POST", "/feedback", { traceId, rating: "down" });
  const { items } = await client.get("/fixes");
  expect(items).toMatchObject([{ answers: 2, title: "Users complain about answers from “Parking”" }]);
  expect((await client.call("GET", `/fixes/${items[0].id}/ticket`)).status).toBe(200);
});

describe("tickets", async () => {
  const client = createProjectApiClient(server, "tickets");
  const [first, second] = await client.send([UNSUPPORTED_EXCHANGE, UNSUPPORTED_EXCHANGE]);
  const [{ id }] = (await client.get("/fixes")).items;

  test("create one GitHub issue per group, even when its response is lost", async () => {
    const issues = [];
    const github = await startRecordingServer((response, { method }) => {
      if (method === "GET") return response.end(JSON.stringify(issues));
      issues.push({ ...JSON.parse(github.received.at(-1).body), html_url: "https://github.example/o/r/issues/1" });
      response.destroy();
    });
    expect((await client.call("POST", `/fixes/${id}/ticket`, { target: "github" })).status).toBe(409);
    const setting = { url: github.url, repository: "https://github.com/o/r.git", token: "s3cret" };
    expect(JSON.stringify(await client.change("PUT", "/settings/github", setting))).not.toContain("s3cret");

    const paths = [`/fixes/${id}`, `/answers/${first}`, `/answers/${second}`];
    const responses = await Promise.all(
      paths.map((path) => client.call("POST", `${path}/ticket`, { target: "github" })),
    );
    const bodies = await Promise.all(responses.map((response) => response.json()));
    expect(bodies.filter(({ created }) => created)).toHaveLength(1);
    expect(await client.change("POST", `/answers/${second}/ticket`, { target: "github" })).toMatchObject({
      created: false,
      url: issues[0].html_url,
    });
    expect(issues).toHaveLength(1);
    expect(issues[0].body).toContain(`${server.url}/fixes/${id}?project=tickets`);
    expect(issues[0].body).toContain(UNSUPPORTED_EXCHANGE.answer);
    expect(github.received[0].request).toMatchObject({
      url: "/repos/o/r/issues",
      headers: { authorization: "Bearer s3cret" },
    });
  });

  test("report why a webhook failed, and are retried with the same idempotency key", async () => {
    let status = 404;
    const webhook = await startRecordingServer((response) => response.writeHead(status).end());
    await client.change("PUT", "/settings/ticket-webhook", { url: `${webhook.url}/s3cret` });
    const sendTicket = async () => (await client.call("POST", `/fixes/${id}/ticket`, { target: "webhook" })).json();
    expect((await sendTicket()).error.message).toBe(`${new URL(webhook.url).host} returned HTTP 404.`);
    status = 200;
    expect([(await sendTicket()).created, (await sendTicket()).created]).toEqual([true, false]);
    const [failedRequestKey, retriedRequestKey] = webhook.received.map(
      ({ request }) => request.headers["idempotency-key"],
    );
    expect([webhook.received.length, failedRequestKey]).toEqual([2, retriedRequestKey]);
    expect(JSON.parse(webhook.received[1].body)).toMatchObject({
      event: "ticket",
      id: retriedRequestKey,
      project: "tickets",
    });
  });
});
