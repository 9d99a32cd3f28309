import { readFileSync } from "node:fs";
import path from "node:path";
import { expect, test } from "vitest";
import { analyseSpans } from "@/lib/diagnosis/analyse-spans";
import { readRows } from "@/lib/ingest/files/read-rows";
import { createRowTraceBuilder, toDecodedSpans } from "@/lib/ingest/files/row-trace";
import { decodeJsonRequest } from "./decode-requests";

/** Each input's file, and the indexes of its answers whose `cause` needs more than the lexical diagnoser. */
const INPUTS = [
  ["01-converse-block-events.otlp.json", []],
  ["02-event-content-json.otlp.json", []],
  ["03-spring-ai-string-list.otlp.json", []],
  ["04-azure-on-your-data.otlp.json", []],
  ["05-openai-file-search.otlp.json", []],
  ["06-gemini-grounding.otlp.json", []],
  ["07-anthropic-document-blocks.otlp.json", []],
  ["08-bedrock-knowledge-base.otlp.json", []],
  ["09-nested-json-tool-result.otlp.json", []],
  ["11-source-tag-ids.otlp.json", []],
  ["12-ragflow-marks.jsonl", []],
  ["13-file-search-marks.jsonl", []],
  ["14-true-or-false.jsonl", [1, 2]],
  ["15-short-answer-word-only.jsonl", [0]],
  ["16-google-adk.otlp.json", []],
  ["17-elided-content.otlp.json", []],
  ["18-tool-argument-as-route.otlp.json", []],
  ["27-words-only-cover.jsonl", [0]],
];

async function loadTraces(file) {
  if (file.endsWith(".otlp.json")) return [decodeJsonRequest(readFileSync(file, "utf8"))];
  const buildTrace = createRowTraceBuilder("inputs");
  return Array.fromAsync(readRows(file), (row) => toDecodedSpans(buildTrace(row)));
}

test.each(INPUTS)("%s", async (name, modelOnlyIndexes) => {
  const file = path.join(import.meta.dirname, "inputs", name);
  const { expected } = JSON.parse(readFileSync(file.replace(/\.(?:otlp\.json|jsonl)$/, ".expected.json"), "utf8"));
  const analyses = await Promise.all((await loadTraces(file)).map((spans) => analyseSpans(spans)));
  const actual = analyses
    .flatMap(({ answers }) => answers)
    .map(({ answer, diagnosis }) => ({
      question: answer.question,
      answer: answer.answer?.trim(),
      route: answer.route,
      chunkTexts: answer.chunks.map(({ text }) => text),
      cause: diagnosis.cause,
      findings: diagnosis.findings.map(({ kind }) => kind),
    }));
  for (const index of modelOnlyIndexes) delete expected[index].cause;
  expect(actual).toMatchObject(expected);
});
