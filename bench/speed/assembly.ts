// CPU time to decode and assemble one answer, for each recorded library: npx tsx bench/speed/assembly.ts
import { readdirSync, readFileSync } from "node:fs";
import path from "node:path";
import { gunzipSync } from "node:zlib";
import { assembleAnswers } from "@/lib/assembly/assemble-answers";
import { decodeResource, decodeSpan } from "@/lib/ingest/otlp/decode";
import { scanJson } from "@/lib/ingest/otlp/scan-json";
import { scanProtobuf } from "@/lib/ingest/otlp/scan-protobuf";

const CAPTURE_DIRECTORY = path.join(process.cwd(), "e2e", "captures");
const PASSES = 100;

for (const name of readdirSync(CAPTURE_DIRECTORY).filter((entry) => !entry.includes("."))) {
  const files = readdirSync(path.join(CAPTURE_DIRECTORY, name)).filter((file) => /traces\.(?:pb|json)/.test(file));
  const groups = files.flatMap((file) => {
    const bytes = readFileSync(path.join(CAPTURE_DIRECTORY, name, file));
    return (file.includes("json") ? scanJson : scanProtobuf)(file.endsWith(".gz") ? gunzipSync(bytes) : bytes).groups;
  });
  const decodeAndAssemble = (): number => {
    const decodedSpans = groups.flatMap(({ resource, spans }) => {
      const attributes = decodeResource(resource);
      return spans.map((span) => decodeSpan(span, attributes));
    });
    return [...new Set(decodedSpans.map(({ traceId }) => traceId))].flatMap((id) =>
      assembleAnswers(decodedSpans.filter(({ traceId }) => traceId === id)),
    ).length;
  };
  for (let pass = 0; pass < PASSES / 2; pass++) decodeAndAssemble();
  const startUsage = process.cpuUsage();
  let answerCount = 0;
  for (let pass = 0; pass < PASSES; pass++) answerCount += decodeAndAssemble();
  const { user, system } = process.cpuUsage(startUsage);
  if (answerCount) console.log(`${((user + system) / answerCount / 1000).toFixed(2).padStart(6)} ms  ${name}`);
}
