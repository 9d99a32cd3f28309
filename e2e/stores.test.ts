import { readdirSync } from "node:fs";
import { expect, test } from "vitest";
import { createTurn, getQuestion } from "./chat-session";
import { buildOtlpAttributes, encodeJsonExport, generateTraceId, postOtlp, buildRagSpans, REFUNDS } from "./otlp";
import { startTestServer } from "./test-server";
import { createTestApiKey, buildBearerHeader, extractCookieHeader, callApiOrThrow, postSignIn } from "./auth-client";
import { restoreStore } from "./restore-store";
import { SESSION_TRACE_IDS } from "./stored-sessions";
import { SAMPLE_STORE_VALUES, SAMPLE_STORE_DIRECTORY } from "./stores";

async function openStore(name: string, setupSql?: string) {
  const server = await startTestServer({ data: await restoreStore(name, setupSql) });
  Object.assign(server.headers, extractCookieHeader(await postSignIn(server, SAMPLE_STORE_VALUES.email)));
  return server;
}

test.each(readdirSync(SAMPLE_STORE_DIRECTORY))("the store %s opens with all of its user data", async (name) => {
  const server = await openStore(
    name,
    "insert into alerts values ('shop', 'a', '', 'rise', '', '', 1, 1, 2, null, null)",
  );
  // The pending delivery resumes, and finds no webhook.
  await expect
    .poll(() => callApiOrThrow(server, "GET /alerts?project=shop"))
    .toMatchObject({ items: [{ state: "failed", attempts: 3 }] });
  expect(await server.getAnswerByTraceId(SAMPLE_STORE_VALUES.traceId)).toMatchObject({
    answer: SAMPLE_STORE_VALUES.answer,
    userId: expect.stringMatching(/^‹email \d+›$/),
    chunks: [{ text: REFUNDS }],
    signals: [{ name: "tone", value: "polite" }],
    feedback: [{ comment: "Sent as a vote" }, { comment: "Sent as a score" }],
    review: { cause: "mismatch", note: "An old page" },
    diagnosis: { measuredCause: "unsupported" },
  });
  const fetchShopRoute = (route: string) => callApiOrThrow(server, `GET ${route}project=shop`);
  expect((await fetchShopRoute("/answers?q=refunds&")).items).toHaveLength(1);
  expect((await fetchShopRoute("/releases?")).items).toMatchObject([{ answers: 1, causes: { mismatch: 1 } }]);
  expect(JSON.stringify(await fetchShopRoute("/evals/cases?"))).toContain('"mustInclude":["14 days"]');
  expect((await fetchShopRoute("/documents?uploaded=true&")).items).toMatchObject([{ source: "refunds.md" }]);
  expect((await fetchShopRoute("/settings/github?")).secretsSet).toEqual(["token"]);
  // The email gets the same mask only if the masking setting and the server's secret were preserved.
  expect(
    await callApiOrThrow(server, "POST /end-users/delete?project=shop", { userId: SAMPLE_STORE_VALUES.email }),
  ).toMatchObject({
    traces: 1,
  });
});

test.each(readdirSync(SAMPLE_STORE_DIRECTORY).filter((name) => name !== "0.1.0.db.gz"))(
  "in the store %s, each turn keeps its id, its review and its votes",
  async (name) => {
    const server = await openStore(name);
    for (const traceId of Object.values(SESSION_TRACE_IDS)) {
      const loadTurns = async () => {
        await server.waitUntilIdle();
        const { items } = await callApiOrThrow(server, `GET /answers?traceId=${traceId}`);
        return Promise.all(items.toReversed().map(({ id }) => callApiOrThrow(server, `GET /answers/${id}`)));
      };
      const [greeting, ...turns] = await loadTurns();
      expect(greeting).toMatchObject({ question: "Hi there", review: null, feedback: [] });
      expect(turns).toMatchObject([
        { question: getQuestion(2), feedback: [{ rating: "down", comment: "On a turn" }] },
        { question: getQuestion(3), feedback: [{ rating: "down", comment: "As a score" }] },
        { question: getQuestion(4), feedback: [{ rating: "up", comment: "On the trace" }] },
      ]);
      for (const { id, question, review } of turns) expect(review.note).toBe(`${id} ${question}`);

      const key = buildBearerHeader(await createTestApiKey(server, "ingest"));
      await postOtlp(
        server.otlpUrl,
        encodeJsonExport(createTurn(traceId, 5, { startMs: Date.UTC(2026, 0) }), { "service.name": "chat" }),
        key,
      );
      expect(await loadTurns()).toMatchObject([
        { question: getQuestion(5), review: null },
        ...[greeting, ...turns].map(({ id, question, review }) => ({ id, question, review })),
      ]);
    }
  },
);

test("a case and a mark of version 0.1.0 are found by an erasure and under another source", async () => {
  const mark = { state: "stale", since: null, note: null, actor: null, time: "2026-01-01T00:00:00Z" };
  const server = await openStore(
    "0.1.0.db.gz",
    `update golden_cases set answer_id = (select id from answers);
    insert into chunk_marks select project, key, '${JSON.stringify(mark)}' from chunks where not uploaded`,
  );
  const traceId = generateTraceId();
  const spans = buildRagSpans(traceId);
  spans[1].attributes.push(
    ...buildOtlpAttributes({ "retrieval.documents.0.document.metadata": '{"source":"moved.md"}' }),
  );
  await postOtlp(server.otlpUrl, encodeJsonExport(spans), buildBearerHeader(await createTestApiKey(server, "ingest")));
  await expect.poll(async () => (await server.getAnswerByTraceId(traceId)).cause, { timeout: 20_000 }).toBe("mismatch");
  expect(
    await callApiOrThrow(server, "POST /end-users/delete?project=shop", { userId: SAMPLE_STORE_VALUES.email }),
  ).toMatchObject({
    cases: 1,
  });
});

test("a prompt's group of version 0.1.0 keeps its id, its ticket and its fixed mark", async () => {
  const groupId = "json_extract(lookup, '$.fixes.unsupported.id')";
  const url = "https://github.example/o/r/issues/7";
  const server = await openStore(
    "0.1.0.db.gz",
    `delete from reviews;
    insert into tickets select project, ${groupId}, 'github', 'sent', '${url}', 1, 1 from answers;
    insert into fixed_groups select project, ${groupId}, 1, 'Ann', at, at from answers`,
  );
  await server.waitUntilIdle();
  const { items } = await callApiOrThrow(server, "GET /fixes?project=shop");
  expect(items).toMatchObject([{ cause: "unsupported", answers: 1, state: "fixed", fixed: { actor: "Ann" } }]);
  const ticket = await callApiOrThrow(server, `GET /fixes/${items[0].id}/ticket?project=shop`);
  expect(ticket.targets.github.sent.url).toBe(url);
});
