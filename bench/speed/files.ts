// Times check, eval, gate, import and export on a file of rows:
// npx tsx bench/speed/files.ts [ROWS] [jsonl or csv] [COMMAND...]
import { spawnSync } from "node:child_process";
import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import path from "node:path";
import { stringify } from "csv-stringify/sync";
import { CLI_PATH, spawnServer } from "@/e2e/server";

const rowCount = Number(process.argv[2] ?? 50_000);
const isSelected = (command: string): boolean => process.argv.length <= 4 || process.argv.includes(command);
const buildPassage = (n: number): string =>
  `Plan ${n} costs ${10 + (n % 90)} euros a month and includes ${n % 7} seats. ` +
  "Invoices are sent on the first working day, and refunds are paid to the original card within 14 days. ".repeat(3);
const rows = Array.from({ length: rowCount }, (_, i) => ({
  id: `row-${i}`,
  question: `What does plan ${i % 2000} cost?`,
  answer: `Plan ${i % 2000} costs ${10 + ((i % 2000) % 90) + Number(i % 10 === 0)} euros a month. Invoices are sent on the first working day.`,
  chunks: [0, 1, 2, 3].map((rank) => buildPassage((i + rank * 37) % 2000)),
  caseId: `case-${i}`,
  goldChunks: [buildPassage(i % 2000)],
  release: `1.${Math.floor((4 * i) / rowCount)}`,
}));

const directory = mkdtempSync(path.join(tmpdir(), "ragcause-"));
const files = { jsonl: rows.map((row) => JSON.stringify(row)).join("\n"), csv: stringify(rows, { header: true }) };
const REPORT_USAGE = `data:text/javascript,process.on("exit",()=>console.error(JSON.stringify(process.resourceUsage())))`;

const formatSeconds = (ms: number): string => `${(ms / 1000).toFixed(1)} s`;

/** Returns the elapsed milliseconds. `prefix` is a command that starts Node. */
function timeCommand(name: string, args: string[], prefix: string[] = []): number {
  const [command, ...commandArgs] = [...prefix, process.execPath, "--import", REPORT_USAGE, CLI_PATH, ...args];
  const startMs = performance.now();
  const { stderr, status } = spawnSync(command!, commandArgs, {
    stdio: ["ignore", "ignore", "pipe"],
    env: { ...process.env, RAGCAUSE_MODELS: "off" },
  });
  const elapsedMs = performance.now() - startMs;
  if (status) throw new Error(`${name}: ${String(stderr)}`);
  const usage = JSON.parse(String(stderr).trim().split("\n").at(-1)!) as NodeJS.ResourceUsage;
  const cpu = formatSeconds((usage.userCPUTime + usage.systemCPUTime) / 1000);
  console.log(`${name}: ${formatSeconds(elapsedMs)}, ${cpu} of CPU, ${Math.round(usage.maxRSS / 1024)} MB`);
  return elapsedMs;
}

function compareCoreCounts(name: string, ...args: string[]): void {
  const allCoresMs = timeCommand(name, args);
  if (process.platform !== "linux") return;
  const oneCoreMs = timeCommand("  on one core", args, ["taskset", "--cpu-list", "0"]);
  console.log(`  ${(oneCoreMs / allCoresMs).toFixed(2)} times as fast on all cores`);
}

const server = await spawnServer();
for (const [format, text] of Object.entries(files).filter(([name]) => name === (process.argv[3] ?? name))) {
  const file = path.join(directory, format);
  writeFileSync(file, text);
  const name = `${rowCount} rows of ${format}, ${Math.round(text.length / 2 ** 20)} MiB`;
  if (isSelected("check")) compareCoreCounts(`check, ${name}`, "check", file, "--json");
  if (isSelected("eval")) timeCommand(`eval, ${name}`, ["eval", file, "--json"]);
  if (isSelected("gate")) compareCoreCounts(`gate, twice ${name}`, "gate", "--baseline", file, "--candidate", file);
  if (!isSelected("import")) continue;
  timeCommand(`import, ${name}`, ["import", file, "--url", server.url, "--project", format]);
  const importEndMs = performance.now();
  await server.waitUntilIdle();
  const diagnosisEndMs = performance.now();
  await (await fetch(`${server.url}/api/v1/export?project=${format}&format=${format}`)).arrayBuffer();
  console.log(
    `then diagnosed in ${formatSeconds(diagnosisEndMs - importEndMs)}, and exported in ${formatSeconds(performance.now() - diagnosisEndMs)}`,
  );
}
await server.stop();
rmSync(directory, { recursive: true });
