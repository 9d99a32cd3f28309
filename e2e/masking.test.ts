import path from "node:path";
import { expect, test } from "vitest";
import { toJsonLines, runCli, createTempFile } from "./cli";
import { buildOtlpAttributes, generateTraceId, buildRagSpans, REFUNDS, sendSpans } from "./otlp";
import { sendHttpRequest, callApiOrThrow } from "./auth-client";
import { startSharedServer } from "./shared-server";
import { readStoredText } from "./stored-text";

const server = await startSharedServer();
const SECRETS = "canary@example.com sk-proj-canary7xK2mV9pL4wR8nT3bY6cH1";

test("golden cases, eval runs, reviews, marks and uploads are masked in every text field", async () => {
  await callApiOrThrow(server, "PUT /settings/masking?project=shop", { emails: true });
  const goldenCase = {
    question: `Who is ${SECRETS}?`,
    history: [{ role: "user", text: SECRETS }],
    reference: SECRETS,
    goldChunks: [{ id: SECRETS, text: SECRETS }],
    expectedRoute: SECRETS,
    mustInclude: [SECRETS],
    mustNotInclude: [SECRETS],
    metadata: { owner: { contact: SECRETS }, password: "canary" },
  };
  const { caseId } = await callApiOrThrow(server, "POST /evals/cases?project=shop", { ...goldenCase, caseId: SECRETS });
  await callApiOrThrow(server, `PUT /evals/cases/${encodeURIComponent(caseId)}?project=shop`, {
    ...goldenCase,
    mustPass: true,
  });
  const importCases = () =>
    sendHttpRequest(
      server.url,
      "POST /api/v1/evals/golden?project=shop&name=cases.jsonl",
      {},
      toJsonLines([goldenCase]),
    );
  expect(JSON.parse((await importCases()).text)).toMatchObject({ added: 1 });
  expect(JSON.parse((await importCases()).text)).toMatchObject({ added: 0, unchanged: 1 });

  const rows = createTempFile(
    "run.jsonl",
    toJsonLines([{ ...goldenCase, caseId: SECRETS, answer: SECRETS, chunks: [SECRETS] }]),
  );
  expect((await runCli("eval", rows, "--url", server.url, "--project", "shop")).stderr).toContain("Uploaded:");

  const traceId = generateTraceId();
  await sendSpans(server, buildRagSpans(traceId));
  await server.waitUntilIdle();
  const corrections = { passage: SECRETS, passageId: SECRETS, route: SECRETS, answer: SECRETS };
  await callApiOrThrow(server, `POST /answers/${traceId}/review`, { cause: "route", note: SECRETS, corrections });
  await callApiOrThrow(server, `POST /answers/${traceId}/case`, { corrections });
  const [chunk] = (await callApiOrThrow(server, `GET /answers/${traceId}/chunks`)).items;
  await callApiOrThrow(server, `PUT /chunks/${chunk.id}/mark?project=shop`, { state: "stale", note: SECRETS });
  const documents = [{ source: SECRETS, title: SECRETS, text: SECRETS }];
  await callApiOrThrow(server, "POST /documents?project=shop", { documents });
  await server.waitUntilIdle();

  expect((await readStoredText(server.data)).match(/.{0,60}canary.{0,60}/g)).toBeNull();
});

test("a sync recognizes an upload whose file name is masked", async () => {
  await callApiOrThrow(server, "PUT /settings/masking?project=synced", { emails: true });
  const directory = path.dirname(createTempFile("from jo@example.com.md", REFUNDS));
  const syncDirectory = async () =>
    JSON.parse((await runCli("sync", directory, "--url", server.url, "--project", "synced", "--json")).stdout);
  expect(await syncDirectory()).toMatchObject({ uploaded: 1 });
  expect(await syncDirectory()).toMatchObject({ uploaded: 0, unchanged: 1, removed: 0 });
});

test("a chunk's source is one document whatever its URL's signature", async () => {
  for (const day of [1, 2, 3]) {
    const source = `https://b.s3.amazonaws.com/refunds.pdf?X-Amz-Date=2026010${day}&X-Amz-Signature=${generateTraceId()}`;
    const spans = buildRagSpans(generateTraceId());
    spans[1].attributes.push(
      ...buildOtlpAttributes({ "retrieval.documents.0.document.metadata": JSON.stringify({ source }) }),
    );
    await sendSpans(server, spans, { "service.name": "signed" });
  }
  await server.waitUntilIdle();
  expect((await callApiOrThrow(server, "GET /documents?project=signed")).items).toMatchObject([
    { source: "https://b.s3.amazonaws.com/refunds.pdf", retrieved: 3 },
  ]);
});
