import { setTimeout } from "node:timers/promises";
import { selectDueTraceIds } from "@/db/analysis-jobs";
import { getTotals } from "@/db/settings";
import { getServiceContext } from "@/lib/features/auth/authorize";

const TIMEOUT_MS = 3000;
const STALL_TIMEOUT_MS = 120_000;

type CheckResult = "ok" | "failed" | "timed out";
let progress = { revision: -1, at: 0 };
let lastRun: { at: number; checks: Promise<Record<string, CheckResult>> } | undefined;

async function runChecks(): Promise<Record<string, CheckResult>> {
  const { db, writer, threads } = await getServiceContext();
  const checks: Record<string, () => Promise<unknown>> = {
    async write() {
      await writer.writeHealthProbe();
      if (await writer.getWriteError()) throw new Error("Larger writes fail.");
    },
    read: () => getTotals(db),
    async queue() {
      const [[head], { revision }] = await Promise.all([selectDueTraceIds(db, Date.now(), 1), getTotals(db)]);
      if (!head || revision !== progress.revision) progress = { revision, at: Date.now() };
      if (Date.now() - progress.at > STALL_TIMEOUT_MS)
        throw new Error("Traces are queued, but none is being processed.");
    },
    ...Object.fromEntries(threads.map(({ name, remote }) => [name, () => remote.ping()])),
  };
  const timeout = setTimeout(TIMEOUT_MS, "timed out" as const, { ref: false });
  const results = Object.entries(checks).map(async ([name, check]) => [
    name,
    await Promise.race([
      check().then(
        () => "ok",
        () => "failed",
      ),
      timeout,
    ]),
  ]);
  return Object.fromEntries(await Promise.all(results)) as Record<string, CheckResult>;
}

/** The endpoint is unauthenticated, so it returns no details, and calls within one second share one check. */
export async function checkHealth(): Promise<{ ok: boolean; checks: Record<string, CheckResult> }> {
  if (!lastRun || Date.now() - lastRun.at > 1000) lastRun = { at: Date.now(), checks: runChecks() };
  const checks = await lastRun.checks;
  return { ok: Object.values(checks).every((result) => result === "ok"), checks };
}
