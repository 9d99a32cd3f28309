// Measures CPU time and memory for one trace, from bytes to diagnosis, at 1, 10 and 100 times the base size of each
// dimension: `npx tsx bench/safety/growth.ts`
import { execFileSync } from "node:child_process";
import {
  buildOtlpAttributes,
  encodeProtobufExport,
  generateTraceId,
  buildRagSpans,
  buildSpan,
  formatSpanId,
} from "@/e2e/otlp";
import { analyseSpans } from "@/lib/diagnosis/analyse-spans";
import { decodeFragmentSpans } from "@/lib/ingest/otlp/fragment";
import { packBatch } from "@/lib/ingest/otlp/pack-batch";
import { scanProtobuf } from "@/lib/ingest/otlp/scan-protobuf";
import { maskBatch } from "@/lib/ingest/masking/mask-batch";
import { createMask } from "@/lib/ingest/masking/masking";
import { generateProse } from "./generate-prose";

let seed = 0;
const createArray = <T>(count: number, createItem: (n: number) => T): T[] =>
  Array.from({ length: count }, (_, n) => createItem(n));
const generateText = (sentences: number): string => generateProse(++seed, sentences);
const buildAnswerSpans = (id: string, { claims = 5, chunks = 10, sentences = 10, root = {} }): object[] =>
  buildRagSpans(id, { answer: generateText(claims), chunks: createArray(chunks, () => generateText(sentences)), root });
const buildStepAttributes = (kind: string): Record<string, unknown> => ({
  "openinference.span.kind": kind,
  "input.value": generateText(1),
  "output.value": generateText(1),
});

/** Each dimension has a base size that is large but realistic, and a function that builds a trace of a given size. */
const DIMENSIONS: Record<string, [usual: number, trace: (id: string, size: number) => object[]]> = {
  "spans side by side": [
    100,
    (id, size) => [
      ...buildAnswerSpans(id, {}),
      ...createArray(size, (n) => buildSpan(id, n + 4, buildStepAttributes(n % 2 ? "TOOL" : "LLM"))),
    ],
  ],
  "spans inside each other": [
    100,
    (id, size) => [
      ...buildAnswerSpans(id, {}),
      ...createArray(size, (n) =>
        buildSpan(id, n + 4, buildStepAttributes("CHAIN"), { parentSpanId: formatSpanId(n ? n + 3 : 1) }),
      ),
    ],
  ],
  "attributes of a span": [
    128,
    (id, size) => [
      ...buildAnswerSpans(id, {}),
      buildSpan(
        id,
        4,
        {},
        {
          attributes: buildOtlpAttributes(Object.fromEntries(createArray(size, (n) => [`key.${n}`, generateText(1)]))),
        },
      ),
    ],
  ],
  "sentences in an attribute": [
    1000,
    (id, size) => buildAnswerSpans(id, { root: { metadata: JSON.stringify({ page: generateText(size) }) } }),
  ],
  chunks: [20, (id, size) => buildAnswerSpans(id, { chunks: size })],
  "sentences in each chunk": [20, (id, size) => buildAnswerSpans(id, { sentences: size })],
  claims: [20, (id, size) => buildAnswerSpans(id, { claims: size })],
  "answers in a request": [20, (_, size) => createArray(size, () => buildAnswerSpans(generateTraceId(), {})).flat()],
};

const mask = createMask({ emails: true, phones: true, cards: true, patterns: [] }, "secret");
async function analyseRequest(body: Buffer): Promise<void> {
  for (const { fragments, texts } of packBatch(maskBatch(scanProtobuf(body), () => mask)))
    for (const fragment of fragments) await analyseSpans(decodeFragmentSpans(fragment, texts));
}

const [name, factor] = process.argv.slice(2);
const selectedDimension = DIMENSIONS[name ?? ""];
if (selectedDimension) {
  const [baseSize, buildTrace] = selectedDimension;
  for (let warmUpRun = 0; warmUpRun < 5; warmUpRun++)
    await analyseRequest(encodeProtobufExport(buildTrace(generateTraceId(), baseSize)));
  const body = encodeProtobufExport(buildTrace(generateTraceId(), baseSize * Number(factor)));
  const startUsage = process.cpuUsage();
  await analyseRequest(body);
  const { user, system } = process.cpuUsage(startUsage);
  console.log(`${Math.round((user + system) / 1000)} ms, ${Math.round(process.resourceUsage().maxRSS / 1024)} MB`);
} else {
  // One process per measurement, because peak RSS never decreases.
  for (const [dimensionName, [baseSize]] of Object.entries(DIMENSIONS)) {
    const runInChildProcess = (scaleFactor: number): string =>
      execFileSync(process.execPath, [...process.execArgv, import.meta.filename, dimensionName, String(scaleFactor)])
        .toString()
        .trim();
    console.log([dimensionName, baseSize, ...[1, 10, 100].map(runInChildProcess)].join(" | "));
  }
}
