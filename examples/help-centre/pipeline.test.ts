import { ROOT_CONTEXT, SpanStatusCode, trace } from "@opentelemetry/api";
import { AlwaysOnSampler, InMemorySpanExporter, TracerProvider, SimpleSpanProcessor } from "@opentelemetry/sdk-trace";
import * as fc from "fast-check";
import { expect, test } from "vitest";
import { detectLanguage } from "./language";
import { createPipeline } from "./pipeline";
import { RELEASES } from "./releases";
import { scriptedWriter } from "./scripted/writer";

function createAssistant(version, model = scriptedWriter) {
  const exporter = new InMemorySpanExporter();
  const provider = new TracerProvider({
    sampler: new AlwaysOnSampler(),
    spanProcessors: [new SimpleSpanProcessor({ exporter })],
  });
  const release = RELEASES.find((candidate) => candidate.version === version);
  const ask = createPipeline({ release, model, tracer: provider.getTracer("test") });
  const findSpans = (name) => exporter.getFinishedSpans().filter((span) => span.name === name);
  return { ask, spans: findSpans, answer: async (question) => (await ask({ question })).answer };
}

test("answers with a citation, from a chunk that the prompt holds verbatim", async () => {
  const { ask, spans: findSpans } = createAssistant("2.3.0");
  const reply = await ask({ question: "Is there a studnet discount?", userId: "u-1" });

  expect(reply).toMatchObject({ route: "billing", answer: expect.stringMatching(/40%.*\[1\]/) });
  expect(findSpans("answer_question")[0].attributes).toMatchObject({ "output.value": reply.answer, "user.id": "u-1" });
  expect(findSpans("generate")[0].attributes["llm.input_messages.0.message.content"]).toContain(
    findSpans("refine")[0].attributes["reranker.output_documents.0.document.content"],
  );
});

test.each([
  ["Hello", "small_talk"],
  ["How do I cook risotto?", "out_of_scope"],
])("does not search for %s", async (question, route) => {
  const { ask, spans: findSpans } = createAssistant("2.3.0");
  expect(await ask({ question })).toMatchObject({ route, chunks: [] });
  expect(findSpans("search_help_centre")).toEqual([]);
});

test("reads a follow-up with the question before it", async () => {
  const history = [
    { role: "user", content: "Is there a student discount?" },
    { role: "assistant", content: "Yes, 40%." },
  ];
  expect((await createAssistant("2.3.0").ask({ question: "What about charities?", history })).answer).toContain("30%");
});

test("falls back to the forum", async () => {
  expect(await createAssistant("2.3.0").answer("Does Fernvault have a dark mode?")).toContain("Appearance > Dark");
});

test("retries an unsupported draft once, and no more", async () => {
  const { answer, spans: findSpans } = createAssistant("2.3.0", {
    name: "stub",
    complete: async () => ({ text: "Penguins migrate." }),
  });
  await answer("How long is the free trial?");
  expect(findSpans("generate")).toHaveLength(2);
});

test("records a model's failure on its span and on the root", async () => {
  const { answer, spans: findSpans } = createAssistant("2.3.0", {
    name: "stub",
    complete: () => Promise.reject(new Error("down")),
  });
  await expect(answer("How long is the free trial?")).rejects.toThrow("down");
  const failed = { status: { code: SpanStatusCode.ERROR }, events: [{ name: "exception" }] };
  expect([...findSpans("generate"), ...findSpans("answer_question")]).toMatchObject([failed, failed]);
});

test("joins the caller's trace", async () => {
  const caller = { traceId: "ab".repeat(16), spanId: "cd".repeat(8), traceFlags: 1 };
  const reply = await createAssistant("2.3.0").ask({
    question: "Hello",
    parent: trace.setSpanContext(ROOT_CONTEXT, caller),
  });
  expect(reply.traceId).toBe(caller.traceId);
});

test("has an answer for any text", async () => {
  const { answer } = createAssistant("2.7.1");
  const property = fc.asyncProperty(fc.string({ unit: "grapheme" }), async (text) => {
    expect(await answer(`refund ${text}`)).not.toBe("");
    expect(await answer(text)).not.toBe("");
  });
  await fc.assert(property, { seed: 1, numRuns: 50 });
});

test("2.4.0 alone cannot find the sharing pages", async () => {
  expect(
    await listFailingReleases(
      async ({ answer }) => !(await answer("When does a share link expire?")).includes("60 days"),
    ),
  ).toEqual(["2.4.0"]);
});

test("2.5.0 alone quotes an old edition, with the new one retrieved below it", async () => {
  const question = "What is the maximum upload size?";
  expect(await listFailingReleases(async ({ answer }) => (await answer(question)).includes("20 GB"))).toEqual([
    "2.5.0",
  ]);
  const { answer, spans: findSpans } = createAssistant("2.5.0");
  await answer(question);
  expect(findSpans("search_help_centre")[0].attributes["retrieval.documents.1.document.content"]).toContain("50 GB");
});

test("2.6.0 alone invents promises", async () => {
  const questions = Array.from({ length: 20 }, (_, index) => `How long is the free trial${"?".repeat(index)}`);
  const hasInventedPromise = async ({ answer }) =>
    /also|guarantee|hotline/.test((await Promise.all(questions.map(answer))).join());
  expect(await listFailingReleases(hasInventedPromise)).toEqual(["2.6.0"]);
});

test.each(["Wie kann ich mein Abo kündigen?", "¿Dónde descargo mi factura?", "Comment restaurer un fichier ?"])(
  "2.7.0 alone answers %s in English",
  async (question) => {
    expect(
      await listFailingReleases(async ({ answer }) => detectLanguage(await answer(question)) === "English"),
    ).toEqual(["2.7.0"]);
  },
);

async function listFailingReleases(hasDefect) {
  const defectFlags = await Promise.all(RELEASES.map(({ version }) => hasDefect(createAssistant(version))));
  return RELEASES.filter((_, index) => defectFlags[index]).map(({ version }) => version);
}
