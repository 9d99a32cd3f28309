import { InMemorySpanExporter, TracerProvider, SimpleSpanProcessor } from "@opentelemetry/sdk-trace";
import { expect, test } from "vitest";
import { assembleAnswers } from "@/lib/assembly/assemble-answers";
import { createSeededRandom } from "@/lib/shared/stats/random";
import { createPipeline } from "./pipeline";
import { RELEASES } from "./releases";
import { scriptedWriter } from "./scripted/writer";
import { INFORMATION_NEEDS } from "./simulation/needs";

const toNanoseconds = ([seconds, nanoseconds]) => BigInt(seconds) * 1_000_000_000n + BigInt(nanoseconds);
const toStoredSpan = (span) => ({
  ...span.spanContext(),
  parentId: span.parentSpanContext?.spanId ?? null,
  name: span.name,
  start: toNanoseconds(span.startTime),
  end: toNanoseconds(span.endTime),
  attributes: span.attributes,
  events: [],
  resource: {},
});

test("steps that share a millisecond still give the pipeline's own chunks", async () => {
  const random = createSeededRandom(7);
  const generateHex = (length) => Array.from({ length }, () => (1 + Math.floor(random() * 15)).toString(16)).join("");
  const exporter = new InMemorySpanExporter();
  const tracer = new TracerProvider({
    idGenerator: { generateTraceId: () => generateHex(32), generateSpanId: () => generateHex(16) },
    spanProcessors: [new SimpleSpanProcessor({ exporter })],
  }).getTracer("test");
  let time = 1.8e12;
  const now = () => (time += Number(random() < 0.2));

  for (const release of RELEASES.slice(0, 3)) {
    const askQuestion = createPipeline({ release, model: scriptedWriter, tracer, now });
    for (const { questions } of INFORMATION_NEEDS) {
      exporter.reset();
      const { answer, route, chunks } = await askQuestion({ question: questions[0] });
      expect(assembleAnswers(exporter.getFinishedSpans().map(toStoredSpan))).toMatchObject([
        { answer, route, chunks: chunks.map(({ id }) => ({ id })) },
      ]);
    }
  }
});
