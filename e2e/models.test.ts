// The only tests that run the real model. The first run downloads it into the user's cache.
import { mkdirSync, readFileSync, symlinkSync } from "node:fs";
import path from "node:path";
import { expect, it, onTestFinished } from "vitest";
import { readDevelopmentRows } from "@/bench/accuracy/cause-rows";
import { readLabelledRows } from "@/bench/accuracy/labelled";
import { getModelsDirectory, openLocalModel } from "@/lib/pipeline/models/open-local-model";
import { BASE_CHECKPOINT } from "@/lib/diagnosis/model/checkpoint";
import { createTokenizer } from "@/lib/diagnosis/model/tokenizer";
import { encodeWindow, tokenizeInput } from "@/lib/diagnosis/model/encode-window";
import { buildModelInput } from "@/lib/diagnosis/model/model-input";
import reference from "@/training/reference.json";
import { toJsonLines, runCliWithEnv, createTempFile } from "./cli";
import { buildRefusedExchange, createProjectApiClient } from "./fix-fixtures";
import { generateTraceId, buildRagSpans, REFUNDS, sendSpans } from "./otlp";
import { spawnServer } from "./server";

/** Returns environment variables that use the user's downloaded models with an empty prediction cache. */
function createModelEnv() {
  const cacheDirectory = path.dirname(createTempFile("other", ""));
  for (const directory of [getModelsDirectory(), path.join(cacheDirectory, "ragcause")])
    mkdirSync(directory, { recursive: true });
  symlinkSync(getModelsDirectory(), path.join(cacheDirectory, "ragcause", "models"));
  return { RAGCAUSE_MODELS: "", XDG_CACHE_HOME: cacheDirectory };
}
const DOWNLOAD_TIMEOUT_MS = 600_000;
const CHUNK =
  "Lockers can be rented for 30 days at a time. Food must not be stored in a locker. A refund is available within 14 days of payment. Members may bring their own padlock.";
const buildRow = (question: string, answer: string) => ({ question, answer, chunks: [CHUNK] });
const CONTRADICTED_ROW = buildRow("Can I keep food in my locker?", "Yes, you can store food in a locker.");

async function runCheck(env, rows) {
  const { code, stdout, stderr } = await runCliWithEnv(
    env,
    "check",
    createTempFile("rows.jsonl", toJsonLines(rows)),
    "--json",
  );
  expect(code).toBe(0);
  return {
    stderr,
    answers: stdout
      .trim()
      .split("\n")
      .map((line) => JSON.parse(line)),
  };
}

it(
  "names the cause for most of a fixed sample, and blames few good answers",
  { timeout: DOWNLOAD_TIMEOUT_MS },
  async () => {
    const rows = readLabelledRows("bench/accuracy/help-desks.jsonl.gz").filter((_, index) => index % 30 === 1);
    const sentence = "Refunds are paid within 14 days.";
    const shortRows = [sentence, "Within 14 days.", "Within 60 days."].map((answer) => ({
      question: "When are refunds paid?",
      chunks: [sentence],
      answer,
    }));
    const { answers } = await runCheck(createModelEnv(), [...rows, ...shortRows]);
    expect(answers.splice(rows.length).map(({ cause }) => cause)).toEqual(["none", "none", "unsupported"]);
    const results = answers.map(({ diagnosis }, index) => ({ ...diagnosis, label: rows[index].cause }));
    expect(new Set(results.map(({ checker }) => checker))).toEqual(new Set(["models"]));
    expect(results.filter(({ cause, label }) => cause === label).length / rows.length).toBeGreaterThanOrEqual(0.7);
    expect(results.filter(({ cause, label }) => label === "none" && cause !== "none").length).toBeLessThanOrEqual(3);
  },
);

// The logits span -10 to 10.
it.each([
  ["8-bit weights", {}, reference.length, 0.2],
  ["WebAssembly", { allowsNative: false }, 1, 0.25],
  ["the 32-bit weights that a GPU gets", { allowsQuantization: false }, 1, 0.01],
])("gives PyTorch's outputs with %s", async (_, options, rowCount, maxMeanError) => {
  const { runtime, getEncoder } = await openLocalModel(options);
  expect(runtime === "wasm").toBe(options.allowsNative === false);
  const encoder = await getEncoder();
  const rows = readDevelopmentRows();
  let totalError = 0;
  for (const [index, expected] of reference.slice(0, rowCount).entries()) {
    const tokens = encodeWindow(tokenizeInput(encoder.tokenize, buildModelInput(rows[index].answer)));
    const { rowLogits, signals } = await encoder.run(tokens);
    const errors = [...rowLogits, ...signals].map((value, position) => Math.abs(value - expected.logits[position]));
    expect([tokens.length, errors.length]).toEqual([expected.tokenCount, expected.logits.length]);
    totalError += errors.reduce((a, b) => a + b) / errors.length;
  }
  expect(totalError / rowCount).toBeLessThan(maxMeanError);
});

it("tokenizes decomposed and escaped text like the plain text", () => {
  const file = path.join(getModelsDirectory(), BASE_CHECKPOINT.repository, "tokenizer.json");
  const tokenize = createTokenizer(JSON.parse(readFileSync(file, "utf8")));
  const listTokens = (text) => tokenize(text).map(({ id, word }) => [id, word]);
  expect(listTokens("환불은 délai".normalize("NFD"))).toEqual(listTokens("환불은 délai"));
  expect(listTokens("R\\u00fcckgabe")).toEqual(listTokens("Rückgabe"));
  expect(tokenize("R\\u00fcckgabe").at(-1).end).toBe(13);
});

it(
  "reports that the models are unavailable, and runs their pending work after a restart",
  { timeout: DOWNLOAD_TIMEOUT_MS },
  async () => {
    const dataDirectory = path.dirname(createTempFile("other", ""));
    const traceId = generateTraceId();
    const serverWithoutModels = await spawnServer({
      data: dataDirectory,
      env: { RAGCAUSE_MODELS: path.join(dataDirectory, "nowhere") },
    });
    await sendSpans(
      serverWithoutModels,
      buildRagSpans(traceId, { answer: REFUNDS.replace("are paid", "are never paid") }),
    );
    const answerBefore = await serverWithoutModels.getAnswerByTraceId(traceId);
    const { models } = await serverWithoutModels.waitUntilIdle();
    await serverWithoutModels.stop();
    expect(models).toEqual({ state: "unavailable", reason: expect.stringMatching(/nowhere.*is missing/) });
    expect([answerBefore.diagnosis.checker, answerBefore.cause]).toEqual(["words", "none"]);

    const server = await spawnServer({ data: dataDirectory, env: createModelEnv() });
    onTestFinished(() => server.stop());
    const answerAfter = await server.getAnswerByTraceId(traceId);
    const status = await server.waitUntilIdle();
    const { items } = await server.get("/api/v1/answers?checker=models&flagged=true");
    expect([answerAfter.diagnosis.checker, status.models.state, items.length]).toEqual(["models", "ready", 1]);

    const client = createProjectApiClient(server, "topics");
    const questions = [
      "Do gift cards expire?",
      "Wie lange ist eine Geschenkkarte gültig?",
      "Who repairs street lamps?",
    ];
    // The reviews make the test independent of the model's verdicts.
    for (const id of await client.send(questions.map((question) => buildRefusedExchange(question))))
      await client.change("POST", `/answers/${id}/review`, { cause: "missing_context" });
    expect((await client.get("/fixes")).items).toMatchObject([
      { answers: 2, title: expect.stringMatching(/gift cards|Geschenkkarte/) },
      { answers: 1, title: "No passage found for “Who repairs street lamps?”" },
    ]);
  },
);

it("names the fallback on standard error", async () => {
  const { stderr, answers } = await runCheck({ RAGCAUSE_MODELS: path.dirname(createTempFile("other", "")) }, [
    CONTRADICTED_ROW,
  ]);
  expect(stderr).toMatch(/using the word checker, because the model is unavailable/);
  expect(answers[0].diagnosis.checker).toBe("words");
});

it("does not score or gate with the word checker when the model is unavailable", async () => {
  const file = createTempFile("rows.jsonl", toJsonLines([CONTRADICTED_ROW]));
  for (const args of [
    ["eval", file],
    ["gate", "--baseline", file, "--candidate", file],
  ])
    expect(await runCliWithEnv({ RAGCAUSE_MODELS: path.dirname(file) }, ...args)).toEqual({
      code: 2,
      stdout: "",
      stderr: expect.stringMatching(/The local model is unavailable.*RAGCAUSE_MODELS=off/),
    });
});
