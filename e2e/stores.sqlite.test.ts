import { readFileSync, writeFileSync } from "node:fs";
import path from "node:path";
import { gunzipSync } from "node:zlib";
import { expect, onTestFinished, test } from "vitest";
import { createTempDirectory, startTestServer } from "./test-server";
import { extractCookieHeader, callApiOrThrow, postSignIn } from "./auth-client";
import { openSqliteClient } from "./sqlite";
import { startMockLlm } from "./mock-llm";
import { SAMPLE_STORE_VALUES, SAMPLE_STORE_DIRECTORY } from "./stores";

test("an opinion stored by 0.1.0 still applies, and a stored endpoint with the judge off stays off", async () => {
  const llm = await startMockLlm(() => 500);
  onTestFinished(llm.stop);
  const dataDirectory = createTempDirectory();
  writeFileSync(
    path.join(dataDirectory, "ragcause.db"),
    gunzipSync(readFileSync(path.join(SAMPLE_STORE_DIRECTORY, "0.1.0.db.gz"))),
  );
  const opinion = { cause: "mismatch", reason: "It is the old policy.", pointer: { chunk: 0 }, model: "m" };
  const client = openSqliteClient(dataDirectory, true);
  client
    .prepare("insert into judgements select trace_id, id, project, revision, 'judged', ?, null, 'd', 1 from answers")
    .run(JSON.stringify(opinion));
  client
    .prepare("insert into project_settings values ('shop', 'llm', ?)")
    .run(JSON.stringify({ url: llm.url, model: "m" }));
  client.close();

  const server = await startTestServer({
    data: dataDirectory,
    env: { RAGCAUSE_LLM_URL: llm.url, RAGCAUSE_LLM_MODEL: "other" },
  });
  Object.assign(server.headers, extractCookieHeader(await postSignIn(server, SAMPLE_STORE_VALUES.email)));
  const { id, diagnosis } = await server.getAnswerByTraceId(SAMPLE_STORE_VALUES.traceId);
  expect(diagnosis).toMatchObject({ cause: "mismatch", reason: expect.stringContaining(opinion.reason) });
  expect(await callApiOrThrow(server, `GET /answers/${id}/judgement`)).toEqual({ state: "judged", why: null, opinion });
  expect([(await callApiOrThrow(server, "GET /judge?project=shop")).state, llm.requests]).toEqual(["off", []]);
});
