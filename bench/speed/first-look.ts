// How soon a flagged answer can be read, and how soon the demo is ready: npx tsx bench/speed/first-look.ts
import { generateTraceId, buildRagSpans, REFUNDS, sendSpans } from "@/e2e/otlp";
import { spawnServer } from "@/e2e/server";

const RUN_COUNT = 20;
const startMs = performance.now();
const server = await spawnServer({ args: ["--demo"] });
const { answers } = await server.waitUntilIdle();
console.log(`Demo of ${answers} answers ready: ${Math.round(performance.now() - startMs)} ms after the process began`);

for (const [name, firstSpanIndex] of [
  ["with its root", 0],
  ["with no root", 1],
] as const) {
  const latenciesMs: number[] = [];
  for (let run = 0; run < RUN_COUNT; run++) {
    const traceId = generateTraceId();
    await server.post("/api/v1/feedback", { traceId, rating: "down" });
    const sendStartMs = performance.now();
    await sendSpans(server, buildRagSpans(traceId, { answer: REFUNDS.replace("14", "60") }).slice(firstSpanIndex));
    const { id, cause } = await server.getAnswerByTraceId(traceId);
    const page = await (await fetch(`${server.url}/answers/${id}`)).text();
    if (cause !== "unsupported" || !page.includes("Unsupported claim"))
      throw new Error("The page lacks the diagnosis.");
    latenciesMs.push(Math.round(performance.now() - sendStartMs));
  }
  latenciesMs.sort((a, b) => a - b);
  console.log(
    `Flagged answer ${name} readable: median ${latenciesMs[RUN_COUNT / 2]} ms, worst ${latenciesMs.at(-1)} ms`,
  );
}
await server.stop();
