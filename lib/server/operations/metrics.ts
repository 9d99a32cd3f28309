import { collectDefaultMetrics, Gauge, register } from "prom-client";
import { countAnswersByDimension } from "@/db/counts";
import { listQuarantinedTraces } from "@/db/quarantine";
import { getUsedBytes } from "@/db/space";
import { authorizeAction } from "@/lib/features/auth/authorize";
import { ALL_PROJECTS } from "@/lib/shared/caller";
import { CAUSES } from "@/lib/diagnosis/diagnosis";
import { convertUnsetToNull } from "@/lib/pipeline/views/filter";
import { getStatus } from "./get-status";

collectDefaultMetrics();

const createGauge = (name: string, help: string, ...labelNames: string[]): Gauge =>
  new Gauge({ name: `ragcause_${name}`, help, labelNames });
const spansGauge = createGauge("spans", "Number of stored spans");
const answersGauge = createGauge("answers", "Number of answers by working cause", "project", "environment", "cause");
const pendingGauge = createGauge("pending", "Number of pending work items", "kind");
const databaseBytesGauge = createGauge("database_bytes", "Bytes of data in the database");
const restartsGauge = createGauge(
  "thread_restarts",
  "Number of restarts of each thread since the server started",
  "thread",
);
const quarantinedGauge = createGauge(
  "traces_set_aside",
  "Number of traces that crashed or hung the diagnosis, capped at 100",
);
const writableGauge = createGauge("writable", "1 if the database is writable, otherwise 0");

/** In Prometheus's text format. */
export async function renderMetrics(): Promise<Response> {
  const { db, threads, getWriteError } = await authorizeAction("read", ALL_PROJECTS);
  const [status, counts, usedBytes, quarantined] = await Promise.all([
    getStatus(),
    countAnswersByDimension(db, {}, ["project", "environment", "cause"]),
    getUsedBytes(db),
    listQuarantinedTraces(db),
  ]);
  spansGauge.set(status.spans);
  for (const [kind, count] of Object.entries(status.pending)) pendingGauge.set({ kind }, count);
  answersGauge.reset();
  for (const row of counts) {
    const labels = { project: row.project, environment: convertUnsetToNull(row.environment) ?? "" };
    for (const cause of CAUSES) answersGauge.inc({ ...labels, cause }, cause === row.cause ? row.answers : 0);
  }
  databaseBytesGauge.set(usedBytes);
  for (const thread of threads) restartsGauge.set({ thread: thread.name }, thread.restarts);
  quarantinedGauge.set(quarantined.length);
  writableGauge.set(getWriteError() ? 0 : 1);
  return new Response(await register.metrics(), { headers: { "content-type": register.contentType } });
}
