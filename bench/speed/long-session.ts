// The server's CPU time for one more turn under one trace id, and for opening one turn, by the length of the session:
// npx tsx bench/speed/long-session.ts      It reads /proc, so it needs Linux.
import { readdirSync, readFileSync } from "node:fs";
import { setTimeout } from "node:timers/promises";
import { generateTraceId } from "@/e2e/otlp";
import { spawnServer } from "@/e2e/server";
import { createHttpSender } from "./load";
import { TrafficGenerator } from "./traffic";

const TURN_COUNTS = [10, 300];
const SESSION_COUNT = 3;
const MEASURED_TURN_COUNT = 5;
/** Longer than the debounce of a trace with no root span. */
const ROUND_MS = 1400;

const traffic = new TrafficGenerator();
const server = await spawnServer();
const sendRequest = createHttpSender(server.otlpUrl);
const startMs = Date.now() - 86_400_000;

function readServerCpuMs(): number {
  const directory = `/proc/${server.pid}/task`;
  const readThreadNs = (id: string): number => parseInt(readFileSync(`${directory}/${id}/schedstat`, "utf8"));
  return readdirSync(directory).reduce((sum, id) => sum + readThreadNs(id), 0) / 1e6;
}

async function measureCpuMs(work: () => Promise<unknown>): Promise<number> {
  const before = readServerCpuMs();
  await work();
  return readServerCpuMs() - before;
}

const getMedian = (values: number[]): number => values.toSorted((a, b) => a - b)[Math.floor(values.length / 2)]!;

interface Session {
  traceId: string;
  turnCount: number;
}

async function sendTurn(session: Session): Promise<void> {
  const turn = { traceId: session.traceId, parentSpanId: "1".repeat(16) };
  const sample = {
    ...traffic.generateSample(),
    project: "support",
    turn,
    startMs: startMs + session.turnCount++ * 5000,
  };
  await sendRequest(traffic.buildProtobufRequest([sample]));
}

async function createSession(turnCount: number): Promise<Session> {
  const session = { traceId: generateTraceId(), turnCount: 0 };
  while (session.turnCount < turnCount) await sendTurn(session);
  await server.waitUntilIdle();
  return session;
}

const runRound = (session?: Session): Promise<number> =>
  measureCpuMs(() => Promise.all([session && sendTurn(session), setTimeout(ROUND_MS)]));

const results = TURN_COUNTS.map((turnCount) => ({ turnCount, turnMs: [] as number[], openMs: [] as number[] }));
const idleMs: number[] = [];
// Warms up the JIT compiler.
await createSession(300);
for (let index = 0; index < SESSION_COUNT; index++) {
  for (const { turnCount, turnMs, openMs } of results) {
    const session = await createSession(turnCount - 2);
    await runRound();
    for (let round = 0; round < MEASURED_TURN_COUNT; round++) turnMs.push(await runRound(session));
    idleMs.push(await runRound());
    const { items } = await server.get(`/api/v1/answers?traceId=${session.traceId}&limit=10`);
    for (const { id } of items) openMs.push(await measureCpuMs(() => server.get(`/api/v1/answers/${id}`)));
  }
}
const { answers } = await server.waitUntilIdle();
await server.stop();

console.log(`${answers} answers. The idle server's ${getMedian(idleMs).toFixed(1)} ms per round are subtracted.`);
for (const { turnCount, turnMs, openMs } of results)
  console.log(
    `| ${turnCount} turns | one more turn: ${(getMedian(turnMs) - getMedian(idleMs)).toFixed(1)} ms | opening one: ${getMedian(openMs).toFixed(1)} ms |`,
  );
