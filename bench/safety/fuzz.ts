// Fuzzes one of our parsers: `npx tsx bench/safety/fuzz.ts TARGET [CPU_SECONDS] [FIRST]`. A case's number is its seed,
// so FIRST with 0 seconds reproduces one case.
import { createSeededRandom } from "@/lib/shared/stats/random";
import { FUZZ_TARGETS } from "./fuzz-targets";

const SLOW_THRESHOLD_MS = 1000;
const [name = "", seconds = "600", firstSeed = "1"] = process.argv.slice(2);
const target = FUZZ_TARGETS[name];
if (!target) throw new Error(`Name one of ${Object.keys(FUZZ_TARGETS).join(", ")}.`);

const getCpuTimeMs = (): number => (process.cpuUsage().user + process.cpuUsage().system) / 1000;
const failureSignatures = new Set<string>();
const deadline = getCpuTimeMs() + Number(seconds) * 1000;
let caseCount = 0;
do {
  const seed = Number(firstSeed) + caseCount++;
  const startCpuMs = getCpuTimeMs();
  try {
    await target(createSeededRandom(seed));
  } catch (error) {
    const stackHead = String((error as Error).stack)
      .split("\n")
      .slice(0, 3)
      .join("\n");
    if (!failureSignatures.has(stackHead)) console.log(`Case ${seed}: ${stackHead}`);
    failureSignatures.add(stackHead);
  }
  if (caseCount > 20 && getCpuTimeMs() - startCpuMs > SLOW_THRESHOLD_MS) {
    console.log(`Case ${seed} took ${Math.round(getCpuTimeMs() - startCpuMs)} ms`);
    failureSignatures.add("slow");
  }
} while (getCpuTimeMs() < deadline);
console.log(
  `${name}: ${caseCount} cases in ${Math.round(getCpuTimeMs() / 1000)} s of CPU, ${failureSignatures.size} faults`,
);
process.exitCode = failureSignatures.size && 1;
