// Answers that the word checker and all rules diagnose in a second of CPU time:
// npx tsx bench/speed/diagnosis.ts [FILE...]      (rows, such as a day of a real pipeline's)
import { basename } from "node:path";
import type { ChatMessage } from "@/lib/assembly/answer";
import { diagnoseAnswer } from "@/lib/diagnosis/diagnose-answer";
import { lexicalDiagnoser } from "@/lib/diagnosis/lexical/lexical-diagnoser";
import { createTestAnswer, createTestChunk } from "@/lib/diagnosis/test-answer";
import type { Attributes } from "@/lib/ingest/otlp/span";
import { readLabelledRows } from "../accuracy/labelled";
import { SCENARIOS } from "../accuracy/scenarios";
import { TrafficGenerator } from "./traffic";

interface BenchmarkRow {
  question: string | null;
  answer: string;
  system?: string;
  history?: ChatMessage[];
  chunks: (string | { text: string; metadata?: Attributes })[];
}

const ANSWER_COUNT = 10_000;
let passCount = 0;

/**
 * Each pass uses new objects and unique question and answer texts. Only the chunks and the prompt repeat, as in
 * production.
 */
async function measureAnswersPerSecond(rows: BenchmarkRow[], count: number): Promise<number> {
  const startUsage = process.cpuUsage();
  for (let i = 0; i < count; i++) {
    const { question, answer, system = null, history = [], chunks } = rows[i % rows.length]!;
    if (i % rows.length === 0) passCount++;
    const uniqueSuffix = passCount.toString(2).replaceAll("0", " ").replaceAll("1", "\t");
    const inputChunks = chunks.map((chunk) =>
      typeof chunk === "string"
        ? createTestChunk(chunk)
        : createTestChunk(chunk.text, { metadata: chunk.metadata ?? {} }),
    );
    const input = {
      question: question && question + uniqueSuffix,
      answer: answer + uniqueSuffix,
      instructions: system,
      history,
    };
    await diagnoseAnswer(createTestAnswer({ ...input, chunks: inputChunks }), lexicalDiagnoser);
  }
  const { user, system } = process.cpuUsage(startUsage);
  return Math.round((count * 1e6) / (user + system));
}

const traffic = new TrafficGenerator();
const syntheticRows = Array.from({ length: ANSWER_COUNT }, (): BenchmarkRow => {
  const { question, answer, chunks } = traffic.generateSample(5);
  return { question, answer, chunks: chunks.map(({ text, title }) => ({ text, metadata: { title } })) };
});
const files = process.argv.slice(2).map((file): [string, BenchmarkRow[]] => [basename(file), readLabelledRows(file)]);
for (const [name, rows] of [["scenarios", SCENARIOS], ["made-up traffic", syntheticRows], ...files] as typeof files) {
  // The first run warms up the JIT compiler and the chunk index.
  await measureAnswersPerSecond(rows, ANSWER_COUNT / 2);
  console.log(`${name}: ${await measureAnswersPerSecond(rows, ANSWER_COUNT)}`);
}
