// Makes this version's sample store, which every later version must open. Run it for a release, in a built clone.
import { execFileSync } from "node:child_process";
import { mkdirSync, readFileSync, writeFileSync } from "node:fs";
import path from "node:path";
import { gzipSync } from "node:zlib";
import { writeStoredSessions } from "../e2e/stored-sessions";
import { buildOtlpAttributes, encodeProtobufExport, postOtlp, buildRagSpans, REFUNDS, formatSpanId } from "../e2e/otlp";
import { addSignedInUser, callApiOrThrow } from "../e2e/auth-client";
import { CLI_PATH, spawnServer } from "../e2e/server";
import { SAMPLE_STORE_VALUES, SAMPLE_STORE_DIRECTORY } from "../e2e/stores";
import { version } from "../package.json";

const { traceId, email, answer } = SAMPLE_STORE_VALUES;
const server = await spawnServer();
try {
  await callApiOrThrow(server, "PUT /settings/masking?project=shop", { emails: true });
  await callApiOrThrow(server, "PUT /settings/github?project=shop", { token: "not-a-token" });
  await postOtlp(server.otlpUrl, encodeProtobufExport(buildRagSpans(traceId, { answer, root: { "user.id": email } })));
  const evaluationAttributes = buildOtlpAttributes({
    "gen_ai.evaluation.name": "tone",
    "gen_ai.evaluation.score.label": "polite",
  });
  const logRecords = [
    { traceId, spanId: formatSpanId(3), eventName: "gen_ai.evaluation.result", attributes: evaluationAttributes },
  ];
  await server.post("/v1/logs", { resourceLogs: [{ scopeLogs: [{ logRecords }] }] });
  await server.post("/api/public/scores", { traceId, name: "user-feedback", value: 0, comment: "Sent as a score" });
  await callApiOrThrow(server, "POST /feedback", {
    traceId,
    rating: "down",
    comment: "Sent as a vote",
    userId: "second",
  });
  await server.waitUntilIdle();
  await callApiOrThrow(server, `POST /answers/${traceId}/review`, { cause: "mismatch", note: "An old page" });
  await callApiOrThrow(server, "POST /evals/cases?project=shop", {
    question: "When are refunds paid?",
    mustInclude: ["14 days"],
  });
  await callApiOrThrow(server, "POST /documents?project=shop", {
    documents: [{ source: "refunds.md", text: REFUNDS }],
  });
  await server.waitUntilIdle();
  await writeStoredSessions(server);
  await addSignedInUser(server, email, "admin");

  const backupDirectory = path.join(server.data, "copy");
  execFileSync(process.execPath, [CLI_PATH, "backup", "--data", server.data, "--out", backupDirectory]);
  mkdirSync(SAMPLE_STORE_DIRECTORY, { recursive: true });
  writeFileSync(
    path.join(SAMPLE_STORE_DIRECTORY, `${version}.db.gz`),
    gzipSync(readFileSync(path.join(backupDirectory, "ragcause.db"))),
  );
} finally {
  await server.stop();
}
