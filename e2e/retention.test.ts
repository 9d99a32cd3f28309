import { expect, test } from "vitest";
import { toJsonLines, runCli, createTempFile } from "./cli";
import { generateTraceId, buildRagSpans, REFUNDS, sendSpans, buildSpan } from "./otlp";
import { sendHttpRequest, callApiOrThrow } from "./auth-client";
import { startSharedServer } from "./shared-server";

const server = await startSharedServer();
const ROW = { question: "When are refunds paid?", answer: REFUNDS, chunks: [REFUNDS] };

const countAnswers = async (query) => (await callApiOrThrow(server, `GET /answers?${query}`)).items.length;

async function sendRows(command, project, text) {
  const result = await runCli(command, createTempFile("rows.jsonl", text), "--url", server.url, "--project", project);
  expect(result).toMatchObject({ code: 0 });
  await server.waitUntilIdle();
}

let expiryCount = 0;

/** Deletes what `project` has now, and turns retention off again. */
async function expireTraces(project, query = "", remainingCount = 0) {
  // The job runs when it sees a new value, and may not have seen the null between two equal ones.
  await callApiOrThrow(server, `PUT /settings/retention?project=${project}`, { days: ++expiryCount * 1e-9 });
  await expect.poll(() => countAnswers(`project=${project}${query}`), { timeout: 30_000 }).toBe(remainingCount);
  await callApiOrThrow(server, `PUT /settings/retention?project=${project}`, { days: null });
}

test("an eval run keeps its results after retention, so a broken case is still reported as broken", async () => {
  const goldenCase = { ...ROW, caseId: "refund", mustInclude: ["14 days"] };
  await sendRows("eval", "runs", toJsonLines([goldenCase]));
  await expireTraces("runs", "&environment=eval");
  await sendRows("eval", "runs", toJsonLines([{ ...goldenCase, answer: "Refunds are paid within 90 days." }]));
  const [latest] = (await callApiOrThrow(server, "GET /evals/runs?project=runs")).items;
  expect((await callApiOrThrow(server, `GET /evals/runs/${latest.id}?project=runs`)).counts).toMatchObject({
    broken: 1,
    new: 0,
  });
});

test("rows that are imported again after retention count once", async () => {
  const rows = toJsonLines([
    { ...ROW, release: "1", time: "2026-01-05T10:00:00Z" },
    { ...ROW, release: "1", answer: "Refunds are paid within 90 days.", feedback: "down" },
    { ...ROW, release: "2" },
    { ...ROW, release: "2" },
  ]);
  await sendRows("import", "imported", rows);
  const getTotals = async () =>
    (await callApiOrThrow(server, "GET /releases?project=imported")).items.map(({ answers, causes }) => ({
      answers,
      causes,
    }));
  const expected = await getTotals();
  const exportedRows = (await sendHttpRequest(server.url, "GET /api/v1/export?project=imported&format=jsonl")).text;
  for (const text of [rows, exportedRows, exportedRows]) {
    await expireTraces("imported");
    expect(await getTotals()).toEqual(expected);
    await sendRows("import", "imported", text);
    expect([await countAnswers("project=imported"), await getTotals()]).toEqual([4, expected]);
  }
});

test("the preview counts the answers that the period then deletes, and deletes none", async () => {
  const traceIds = Array.from({ length: 5 }, generateTraceId);
  await sendSpans(
    server,
    traceIds.flatMap((traceId) => buildRagSpans(traceId)),
    { "service.name": "previewed" },
  );
  await sendSpans(server, [buildSpan(traceIds[0], 9)], { "service.name": "lasting" });
  await server.waitUntilIdle();
  await callApiOrThrow(server, `POST /answers/${traceIds[1]}/review`, { cause: "none" });

  const getPreview = (days) => callApiOrThrow(server, `GET /settings/retention/preview?project=previewed&days=${days}`);
  expect([await getPreview(1), await getPreview(1e-9)]).toEqual([{ answers: 0 }, { answers: 3 }]);
  expect(await countAnswers("project=previewed")).toBe(5);
  await expireTraces("previewed", "", 2);
});
