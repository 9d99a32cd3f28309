// Spans stored a second by each peer, and then stored and analysed by ragcause, on the same traffic:
// npx tsx bench/speed/peers.ts [PEER...]
// The first run installs the peers from PyPI, under node_modules.
import { execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import { existsSync, mkdtempSync, rmSync } from "node:fs";
import { createServer, type AddressInfo } from "node:net";
import { tmpdir } from "node:os";
import path from "node:path";
import { setTimeout } from "node:timers/promises";
import { connectSqlite } from "@/db/sqlite";
import { getSqliteClient } from "@/db/sqlite-client";
import { spawnServer } from "@/e2e/server";
import { createHttpSender, createBodyReplayer, sendAllRequests, SPANS_PER_REQUEST, limitBodyCount } from "./load";
import { TrafficGenerator } from "./traffic";

interface Peer {
  packages: string[];
  /** Returns the Python arguments and the environment variables that start the peer. */
  launch: (port: number, database: string) => [string[], Record<string, string>];
  headers?: Record<string, string>;
}

// Phoenix would bind gRPC on all interfaces, and has no setting to prevent that.
const PHOENIX_LAUNCH_SCRIPT = `import grpc.aio._server as g; g.Server.add_insecure_port = lambda *_: 0
import phoenix.server.main as p; p.main()`;

const PEERS: Record<string, Peer> = {
  mlflow: {
    packages: ["mlflow"],
    launch: (port, database) => [
      ["-m", "mlflow", "server", `--port=${port}`, `--backend-store-uri=${database}`, "--workers=1"],
      { MLFLOW_DISABLE_TELEMETRY: "true", MLFLOW_MODEL_CATALOG_URI: "", MLFLOW_SERVER_ENABLE_JOB_EXECUTION: "false" },
    ],
    headers: { "x-mlflow-experiment-id": "0" },
  },
  phoenix: {
    // It does not start with a later OpenTelemetry.
    packages: ["arize-phoenix", "opentelemetry-sdk==1.45.0", "opentelemetry-exporter-otlp==1.45.0"],
    launch: (port, database) => [
      ["-c", PHOENIX_LAUNCH_SCRIPT, "serve"],
      {
        PHOENIX_HOST: "127.0.0.1",
        PHOENIX_PORT: String(port),
        PHOENIX_SQL_DATABASE_URL: database,
        PHOENIX_TELEMETRY_ENABLED: "false",
        PHOENIX_ALLOW_EXTERNAL_RESOURCES: "false",
        PHOENIX_DISABLE_AGENT_ASSISTANT: "true",
        PHOENIX_ALLOWED_SANDBOX_PROVIDERS: "NONE",
      },
    ],
  },
};
/** Enough requests to keep each server busy for several seconds. */
const REQUEST_COUNTS = { peer: 8, stored: 1000, analysed: 300 };

const traffic = new TrafficGenerator();
const bodies = Array.from({ length: 300 }, () => traffic.buildProtobufRequest());

async function waitUntil(isDone: () => boolean | Promise<boolean>, description: string): Promise<void> {
  for (const deadline = Date.now() + 180_000; !(await isDone()); await setTimeout(100))
    if (Date.now() > deadline) throw new Error(`Gave up waiting for ${description}.`);
}

/** Installs the peer in a virtual environment if needed, and returns its `bin` directory. */
function installPeer(name: string): string {
  const binDirectory = path.resolve("node_modules", `.ragcause-${name}`, "bin");
  if (!existsSync(path.join(binDirectory, name))) {
    execFileSync("python3", ["-m", "venv", path.dirname(binDirectory)]);
    execFileSync(path.join(binDirectory, "pip"), ["install", "--quiet", ...PEERS[name]!.packages], {
      stdio: "inherit",
    });
  }
  return binDirectory;
}

async function measurePeerRate(name: string): Promise<number> {
  const [{ launch, headers }, binDirectory] = [PEERS[name]!, installPeer(name)];
  const probe = createServer().listen(0, "127.0.0.1");
  await once(probe, "listening");
  const { port } = probe.address() as AddressInfo;
  await once(probe.close(), "close");
  const directory = mkdtempSync(path.join(tmpdir(), "ragcause-peer-"));
  const [args, settings] = launch(port, `sqlite:///${directory}/peer.db`);
  const env = {
    ...settings,
    PATH: `${binDirectory}:${process.env.PATH}`,
    HOME: directory,
    NODE_ENV: process.env.NODE_ENV,
  };
  const peer = spawn(path.join(binDirectory, "python"), args, { cwd: directory, env, stdio: "ignore", detached: true });
  try {
    const url = `http://127.0.0.1:${port}`;
    await waitUntil(() => fetch(url).then(Boolean, () => false), `${name} to start`);
    const spanCountStatement = getSqliteClient(connectSqlite(`${directory}/peer.db`, false))
      .prepare("select count(*) from spans")
      .pluck();
    const remainingBodies = bodies.slice(0, REQUEST_COUNTS.peer);
    const startMs = performance.now();
    await sendAllRequests(createHttpSender(url, headers), () => remainingBodies.pop());
    // Phoenix responds before it stores the spans.
    await waitUntil(
      () => spanCountStatement.get() === REQUEST_COUNTS.peer * SPANS_PER_REQUEST,
      `${name} to store every span`,
    );
    return (REQUEST_COUNTS.peer * SPANS_PER_REQUEST * 1000) / (performance.now() - startMs);
  } finally {
    process.kill(-peer.pid!, "SIGKILL");
    rmSync(directory, { recursive: true });
  }
}

async function measureRagcauseRate(stage: "stored" | "analysed"): Promise<number> {
  const [server, getNextBody] = [await spawnServer(), createBodyReplayer(bodies)];
  const startMs = performance.now();
  await sendAllRequests(createHttpSender(server.otlpUrl), limitBodyCount(REQUEST_COUNTS[stage], getNextBody));
  if (stage === "analysed") while ((await server.get("/api/v1/status")).pending.assembly) await setTimeout(250);
  const seconds = (performance.now() - startMs) / 1000;
  const { spans } = await server.get("/api/v1/status");
  await server.stop();
  return spans / seconds;
}

for (const name of process.argv[2] ? process.argv.slice(2) : Object.keys(PEERS)) {
  const peerRate = await measurePeerRate(name);
  for (const stage of ["stored", "analysed"] as const) {
    const rate = await measureRagcauseRate(stage);
    console.log(
      `| ${name}: ${Math.round(peerRate)} spans/s | ragcause, ${stage}: ${Math.round(rate)} spans/s | ${(rate / peerRate).toFixed(1)} times |`,
    );
  }
}
