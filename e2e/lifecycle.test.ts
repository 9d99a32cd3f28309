import { once } from "node:events";
import { createServer } from "node:http";
import path from "node:path";
import { buffer } from "node:stream/consumers";
import { sql } from "drizzle-orm";
import { expect, onTestFinished, test } from "vitest";
import { openWriter } from "../db/open";
import { encodeJsonExport, generateTraceId, postOtlp, buildRagSpans, sendSpans } from "./otlp";
import { createTempDirectory, startTestServer } from "./test-server";

test("what was acknowledged survives a kill, and its diagnosis resumes", async () => {
  const dataDirectory = createTempDirectory();
  const traceId = generateTraceId();
  const firstServer = await startTestServer({ data: dataDirectory });
  await firstServer.post("/api/v1/feedback", { traceId, rating: "down" });
  await sendSpans(firstServer, buildRagSpans(traceId).slice(1));
  await firstServer.stop("SIGKILL");

  const restartedServer = await startTestServer({ data: dataDirectory });
  expect(await restartedServer.getAnswerByTraceId(traceId)).toMatchObject({
    flagged: true,
    diagnosis: { measuredCause: "none" },
  });
});

test("a late span that is the first work after a restart updates its answer", async () => {
  const dataDirectory = createTempDirectory();
  const [root, ...childSpans] = buildRagSpans(generateTraceId(), { question: "Where is my parcel?" });
  const firstServer = await startTestServer({ data: dataDirectory });
  await sendSpans(firstServer, childSpans);
  await firstServer.waitUntilIdle();
  await firstServer.stop();

  const restartedServer = await startTestServer({ data: dataDirectory });
  await sendSpans(restartedServer, [root]);
  expect((await restartedServer.getAnswerByTraceId(root.traceId)).complete).toBe(true);
  expect((await restartedServer.get("/api/v1/answers?q=parcel")).items).toHaveLength(1);
});

test.skipIf(process.env.TEST_POSTGRES_URL)("a locked database gives 503, and the retry is stored", async () => {
  const server = await startTestServer({});
  const lockingWriter = await openWriter(path.join(server.data, "ragcause.db"), "db/migrations");
  lockingWriter.db.run(sql`begin immediate`);
  const traceId = generateTraceId();
  const sendTraceAndVote = () =>
    Promise.all([
      postOtlp(server.otlpUrl, encodeJsonExport(buildRagSpans(traceId))),
      server.post("/api/v1/feedback", { traceId, rating: "down" }),
    ]);
  for (const response of await sendTraceAndVote())
    expect([response.status, response.headers.get("retry-after")]).toEqual([503, "1"]);
  await lockingWriter.close();
  for (const response of await sendTraceAndVote()) expect(response.status).toBe(200);
  expect((await server.getAnswerByTraceId(traceId)).flagged).toBe(true);
});

test("the server exports its own spans to the OTEL_* endpoint without search text, and does not store them if it receives them", async () => {
  const received: Buffer[] = [];
  const collector = createServer((request, response) => {
    void buffer(request).then((body) => response.end(void received.push(body)));
  });
  await once(collector.listen(0, "127.0.0.1"), "listening");
  onTestFinished(() => void collector.close());
  const env = {
    OTEL_EXPORTER_OTLP_ENDPOINT: `http://127.0.0.1:${collector.address().port}`,
    // Next.js starts the main thread's exporter.
    TEST_LAZY_PAGES: "",
  };
  const server = await startTestServer({ env });
  await sendSpans(server, buildRagSpans(generateTraceId()));
  await server.get("/api/v1/answers?q=confidential");

  const getExportedText = () => Buffer.concat(received).toString();
  for (const name of ["analyse traces", "write storeDeliveries", "/api/v1/answers"]) {
    await expect.poll(getExportedText, { timeout: 20_000 }).toContain(name);
  }
  expect(getExportedText()).not.toContain("confidential");
  expect((await postOtlp(server.otlpUrl, Buffer.concat(received))).status).toBe(200);
  expect((await server.waitUntilIdle()).spans).toBe(3);
});

test("it prints only its own lines, and stops in the middle of its work without an error", async () => {
  const server = await startTestServer({ data: createTempDirectory(), env: { TEST_LAZY_PAGES: "" } });
  await sendSpans(
    server,
    Array.from({ length: 1500 }, (_, n) => buildRagSpans(generateTraceId(), { chunks: [`Fact ${n}.`] })).flat(),
  );
  await expect.poll(async () => (await server.get("/api/v1/status")).answers).toBeGreaterThan(0);
  await server.stop();
  expect(server.output()).not.toContain("next.config");
  expect(server.log()).toBe("");
});
