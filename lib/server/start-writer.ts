import { applyDeltasIfExclusive } from "@/db/counters";
import type { Db } from "@/db/db";
import { isPostgres } from "@/db/engine";
import { openDatabase, openWriter } from "@/db/open";
import { runCheckpoint } from "@/db/space";
import type { PackedResource } from "@/lib/ingest/otlp/pack-batch";
import { storeRequests } from "@/lib/pipeline/traces/store-deliveries";
import { runInSpan } from "@/lib/shared/telemetry/run-in-span";
import { AppError } from "@/lib/shared/errors";
import { BULK_WRITES, isDiskLow, LOW_DISK_MESSAGE } from "./check-disk";
import { MIGRATIONS_DIRECTORY } from "./config";
import { createGroupCommitter, type WriteCall } from "./group-commit";
import { WRITES, type Remote, type Writer } from "./writes";

async function runCallsInOrder(db: Db, calls: WriteCall[]): Promise<unknown[]> {
  const writes = WRITES as unknown as Record<string, (db: Db, ...args: unknown[]) => Promise<unknown>>;
  const results: unknown[] = [];
  await applyDeltasIfExclusive(db);
  for (const { name, args } of calls) results.push(await writes[name]!(db, ...args));
  return results;
}

/** One write for all pending requests takes fewer round trips, and locks their rows in one order. */
function runDeliveryCalls(db: Db, calls: WriteCall[]): Promise<number[]> {
  return storeRequests(
    db,
    calls.map(({ args }) => args[0] as PackedResource[]),
  );
}

/** Migrates `database`, and returns the functions that write to it. */
export async function startWriter(database: string): Promise<{ functions: Writer; stop(): Promise<void> }> {
  const mainConnection = await openWriter(database, MIGRATIONS_DIRECTORY);
  const spanConnection = isPostgres ? await openDatabase(database, true) : undefined;
  const mainCommitter = createGroupCommitter(mainConnection.db, runCallsInOrder);
  const spanCommitter = spanConnection ? createGroupCommitter(spanConnection.db, runDeliveryCalls) : mainCommitter;

  const functions = Object.keys(WRITES).map((name) => {
    const committer = name === "storeDeliveries" ? spanCommitter : mainCommitter;
    async function commitWrite(...args: unknown[]): Promise<unknown> {
      // Checked before every write, since the check also releases the reserve.
      if ((await isDiskLow(mainConnection.db, database)) && BULK_WRITES.has(name))
        throw new AppError("unavailable", LOW_DISK_MESSAGE);
      return await runInSpan(`write ${name}`, () => committer.commit({ name, args }));
    }
    return [name, commitWrite];
  });
  return {
    functions: {
      ...(Object.fromEntries(functions) as Remote<typeof WRITES>),
      checkpoint: () => runCheckpoint(mainConnection.db),
      getWriteError: async () =>
        (await isDiskLow(mainConnection.db, database))
          ? LOW_DISK_MESSAGE
          : (spanCommitter.storageError ?? mainCommitter.storageError),
    },
    async stop() {
      // Analysis does not wait for its last batch to be stored.
      await Promise.all([mainCommitter.waitUntilIdle(), spanCommitter.waitUntilIdle()]);
      await mainConnection.close();
      await spanConnection?.close();
    },
  };
}
