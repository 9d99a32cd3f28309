import { execFile } from "node:child_process";
import { createRequire } from "node:module";
import { promisify } from "node:util";
import { context, trace } from "@opentelemetry/api";
import { AsyncLocalStorageContextManager } from "@opentelemetry/context-async-hooks";
import { OTLPTraceExporter } from "@opentelemetry/exporter-trace-otlp-proto";
import { resourceFromAttributes } from "@opentelemetry/resources";
import { BatchSpanProcessor, TracerProvider } from "@opentelemetry/sdk-trace";
import { build } from "esbuild";
import { expect, test } from "vitest";
import { sendFeedback, stage, traceAnswer } from "@/lib/sdk";
import { PYTHON } from "../scripts/python.mjs";
import { REFUNDS, SHIPPING } from "./send-answers";
import { startSharedServer } from "./shared-server";

const server = await startSharedServer();
const provider = new TracerProvider({
  resource: resourceFromAttributes({ "service.name": "helper" }),
  spanProcessors: [new BatchSpanProcessor({ exporter: new OTLPTraceExporter({ url: `${server.otlpUrl}/v1/traces` }) })],
});
trace.setGlobalTracerProvider(provider);
context.setGlobalContextManager(new AsyncLocalStorageContextManager());

async function runTracedAnswer(pipeline: Parameters<typeof traceAnswer>[1]) {
  let traceId = "";
  const result = await traceAnswer("When are refunds paid?", (answer) => {
    traceId = answer.traceId;
    return pipeline(answer);
  }).catch((error: unknown) => error);
  await provider.forceFlush();
  return { result, traceId };
}

test("a pipeline wrapped in the helper gives a whole answer, however many chunks it has", async () => {
  const retrievedChunks = Array.from({ length: 60 }, (_, i) => ({
    id: `d${i}`,
    text: i ? `${SHIPPING} ${i}` : REFUNDS,
  }));
  const rerankedChunks = [retrievedChunks[7]!, { ...retrievedChunks[0]!, score: 0.9 }];
  const unsupportedAnswer = REFUNDS.replace("14", "60");
  const { result, traceId } = await runTracedAnswer(async (answer) => {
    answer.label({ promptVersion: "v3", userId: "u1" });
    await stage("route", "When are refunds paid?", () => "billing");
    await stage("retrieve", "refund time", (step) => step.chunks(retrievedChunks));
    await stage("rerank", "refund time", (step) => step.chunks(rerankedChunks));
    return await stage(
      "generate",
      [{ role: "system", content: rerankedChunks.map(({ text }) => text).join("\n") }],
      (step) => {
        step.model("writer", { input: 90, output: 20 });
        return unsupportedAnswer;
      },
    );
  });
  await sendFeedback(server, { traceId, rating: "down", comment: "Too slow." });

  expect(result).toBe(unsupportedAnswer);
  const answer = await server.getAnswerByTraceId(traceId);
  expect(answer).toMatchObject({
    question: "When are refunds paid?",
    answer: unsupportedAnswer,
    route: "billing",
    promptVersion: "v3",
    userId: "u1",
    model: "writer",
    tokens: { input: 90, output: 20 },
    chunks: [{ id: "d7" }, { id: "d0", score: 0.9, inPrompt: true }],
    stages: ["route", "retrieve", "rerank", "generate"].map((kind) => ({ kind })),
    gaps: [],
    feedback: [{ rating: "down", comment: "Too slow." }],
    cause: "unsupported",
  });
  expect(answer.dropped).toHaveLength(58);
});

test("an error reaches the application unchanged, and is the answer's cause", async () => {
  const error = new Error("The index is down.");
  const circular: Record<string, unknown> = {};
  circular.self = circular;
  const { result, traceId } = await runTracedAnswer(() => stage("retrieve", circular, () => Promise.reject(error)));
  expect(result).toBe(error);
  expect(await server.getAnswerByTraceId(traceId)).toMatchObject({ cause: "error", error: { message: error.message } });
  await expect(sendFeedback(server, { traceId: "x", rating: "up" })).rejects.toThrow(/traceId/);
});

test("the package's SDK export depends only on the OpenTelemetry API", async () => {
  const entry = createRequire(import.meta.url).resolve("ragcause/sdk");
  const { metafile } = await build({ entryPoints: [entry], bundle: true, write: false, metafile: true });
  const externalInputs = Object.keys(metafile.inputs).filter(
    (file) => !/^dist\/sdk\/|@opentelemetry\/api\//.test(file),
  );
  expect(externalInputs).toEqual([]);
  expect(Object.keys(await import(entry)).sort()).toEqual(["sendFeedback", "stage", "traceAnswer"]);
});

test("the Python example sends an answer and a vote", async () => {
  const env = { ...process.env, RAGCAUSE_URL: server.url, RAGCAUSE_API_KEY: "" };
  const { stdout } = await promisify(execFile)(PYTHON, ["examples/python/rag.py"], { env });
  expect(await server.getAnswerByTraceId(stdout.trim().slice(-32))).toMatchObject({
    project: "python-example",
    release: "1.0.0",
    promptVersion: "v1",
    question: "When are refunds paid?",
    chunks: [{ id: "refunds", inPrompt: true }, { id: "shipping" }],
    feedback: [{ rating: "down" }],
    cause: "unsupported",
  });
});
