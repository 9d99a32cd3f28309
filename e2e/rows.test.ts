import { gzipSync } from "node:zlib";
import { expect, test } from "vitest";
import { toJsonLines, runCli, createTempFile } from "./cli";
import { REFUNDS } from "./otlp";
import { startSharedServer } from "./shared-server";

const server = await startSharedServer();
const baseRow = { question: "When are refunds paid?", chunks: [REFUNDS] };
const ROWS = [
  { ...baseRow, id: "good", answer: REFUNDS, release: "v9" },
  { ...baseRow, id: "wrong", answer: REFUNDS.replace("14", "60"), release: "v10", feedback: "down" },
  { ...baseRow, id: "empty", answer: "I don't know.", chunks: [], release: "v10" },
];

test("check prints one answer object a line, in order", async () => {
  const { code, stdout } = await runCli(
    "check",
    createTempFile("rows.jsonl.gz", gzipSync(toJsonLines(ROWS))),
    "--json",
  );
  expect(code).toBe(0);
  expect(
    stdout
      .trim()
      .split("\n")
      .map((line) => JSON.parse(line)),
  ).toMatchObject([
    { id: "good", diagnosis: { cause: "none", claims: [{ verdict: "supported", quote: REFUNDS }] } },
    { id: "wrong", feedback: [{ rating: "down" }], diagnosis: { cause: "unsupported" } },
    { id: "empty", diagnosis: { cause: "missing_context" } },
  ]);
});

test("check prints a short report", async () => {
  const { stdout } = await runCli("check", createTempFile("rows.jsonl", toJsonLines(ROWS)));
  expect(stdout).toMatch(/^2 of 3 answers failed: \d proven, \d suspected/);
  expect(stdout).toMatch(/Unsupported claim \(suspected, \d+% confidence\) {2}wrong/);
});

test("importing a file twice stores it once, with releases in the file's order", async () => {
  const file = createTempFile("rows.jsonl", toJsonLines(ROWS));
  for (const _ of [1, 2]) expect((await runCli("import", file, "--url", server.url, "--project", "rows")).code).toBe(0);
  await server.waitUntilIdle();
  expect((await server.get("/api/v1/releases?project=rows")).items).toMatchObject([
    { release: "v9", diagnosed: 1, causes: { none: 1 } },
    { release: "v10", diagnosed: 2, thumbsDown: 1, causes: { unsupported: 1, missing_context: 1 } },
  ]);
});

test("an invalid row is reported by line, and nothing is imported", async () => {
  const file = createTempFile("rows.jsonl", toJsonLines([...ROWS, { answer: "Yes." }]));
  const { code, stderr } = await runCli("import", file, "--url", server.url, "--project", "broken");
  expect([code, stderr]).toEqual([2, expect.stringMatching(/line 4: Missing field `question`/)]);
  await server.waitUntilIdle();
  expect((await server.get("/api/v1/answers?project=broken")).items).toEqual([]);
});

test("check applies a team's rules to answers", async () => {
  const file = createTempFile("rows.jsonl", toJsonLines(ROWS.slice(0, 1)));
  const { diagnosis } = JSON.parse((await runCli("check", file, "--json", "--rule", "Use at most 3 words.")).stdout);
  expect([diagnosis.cause, diagnosis.rules]).toMatchObject(["instruction", [{ from: "team", state: "broken" }]]);
});

test("check keeps the order and the causes of a file that is long enough for the thread pool", async () => {
  const rows = Array.from({ length: 450 }, (_, index) => ({ ...ROWS[index % 3], id: `row-${index}` }));
  const { stdout } = await runCli("check", createTempFile("rows.jsonl", toJsonLines(rows)), "--json");
  const answers = stdout
    .trim()
    .split("\n")
    .map((line) => JSON.parse(line));
  expect(answers.map(({ id, cause }) => [id, cause])).toEqual(
    rows.map(({ id }, index) => [id, ["none", "unsupported", "missing_context"][index % 3]]),
  );
});
