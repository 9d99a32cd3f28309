// The local model's CPU time by the size of the context: npx tsx bench/speed/model-sizes.ts
import type { Answer } from "@/lib/assembly/answer";
import { encodeWindow, tokenizeInput } from "@/lib/diagnosis/model/encode-window";
import { createLocalModel, createModelDiagnoser } from "@/lib/diagnosis/model/model-diagnoser";
import { buildModelInput } from "@/lib/diagnosis/model/model-input";
import { openLocalModel } from "@/lib/pipeline/models/open-local-model";
import { readDevelopmentRows } from "../accuracy/cause-rows";

const SAMPLE_SIZE = 9;
const LARGE_CONTEXT = { chunkCount: 20, chunkTokens: 500 };

const { version, getEncoder } = await openLocalModel();
const { tokenize } = await getEncoder();
const diagnoser = createModelDiagnoser(createLocalModel(version, getEncoder));
const rows = readDevelopmentRows().filter(({ answer }) => answer.chunks.length > 0);
const allTexts = [...new Set(rows.flatMap(({ answer }) => answer.chunks.map(({ text }) => text)))];
let fillerCount = 0;

/** Pads the chunks of `answer`, and adds more, with chunks of other rows. */
function enlargeContext(answer: Answer): Answer {
  const chunks = Array.from({ length: LARGE_CONTEXT.chunkCount }, (_, index) => {
    const chunk = answer.chunks[index] ?? { ...answer.chunks[0]!, id: `filler-${index}`, text: "", metadata: {} };
    let { text } = chunk;
    while (tokenize(text).length < LARGE_CONTEXT.chunkTokens)
      text += `\n\n${allTexts[(37 * fillerCount++) % allTexts.length]}`;
    return { ...chunk, text: text.slice(0, tokenize(text)[LARGE_CONTEXT.chunkTokens - 1]!.end) };
  });
  return { ...answer, chunks };
}

function pickSample(answers: Answer[], size: number): Answer[] {
  return Array.from({ length: size }, (_, index) => answers[Math.floor((index * answers.length) / size)]!);
}

async function measureCpuTime(name: string, answers: Answer[]): Promise<void> {
  const seconds: number[] = [];
  for (const answer of answers) {
    const startUsage = process.cpuUsage();
    await diagnoser.predict(answer);
    const { user, system } = process.cpuUsage(startUsage);
    seconds.push((user + system) / 1e6);
  }
  const formatted = seconds.sort((a, b) => a - b).map((value) => value.toFixed(1));
  console.log(`${name}, CPU seconds: ${formatted.join(", ")}`);
}

const countTokens = (answer: Answer): number => encodeWindow(tokenizeInput(tokenize, buildModelInput(answer))).length;
const listAnswers = (cause: string): Answer[] => rows.flatMap((row) => (row.cause === cause ? row.answer : []));
const typicalAnswers = rows.map(({ answer }) => answer).filter((answer) => Math.abs(countTokens(answer) - 600) <= 20);
await measureCpuTime("600 tokens", pickSample(typicalAnswers, SAMPLE_SIZE));
await measureCpuTime("20 chunks, a good answer", pickSample(listAnswers("none"), SAMPLE_SIZE).map(enlargeContext));
await measureCpuTime("20 chunks, missing context", pickSample(listAnswers("missing_context"), 3).map(enlargeContext));
