import { eq, sql } from "drizzle-orm";
import { createCounterWrite } from "./counters";
import { buildExcludedValue, createBulkInsert, createPreparedQuery, type Db } from "./db";
import { settings, totals } from "./schema";
import { createDeferredWrite } from "./transaction";

export interface ServerState {
  /** The `ANALYSIS_VERSION` of the code that built the derived tables. */
  analysisVersion: number;
  /** How many times a project setting has invalidated the stored analyses. */
  reanalyses: number;
  secret: string;
  lastDeletionAt: number;
  /** The value of `lastDeletionAt` whose deleted data was last removed from the disk. */
  lastPurgedDeletionAt: number;
  /** Written by the health check, to test that writes succeed. */
  healthProbeAt: number;
  /** The releases that have priority in the model queue, each until a time in milliseconds. */
  priorityReleases: { project: string; release: string; until: number }[];
  /**
   * Set once spans are indexed by id. `after` is the cursor of the backfill of earlier traces, and null when it is
   * complete.
   */
  spanIndex: { after: string | null };
  /** The version of the local model that ran last, with its default last layer. */
  modelVersion: string;
  /** The last answer id that the scan for diagnoses of another model version reached. Null once it is complete. */
  outdatedScan: { after: string | null };
  /** The `at` of the last answer to which changed prices were applied. Null once the scan is complete. */
  repricingScan: { before: number | null };
  /** `now` is stored so that an interrupted load resumes with the same base time. */
  demo: { state: "loading" | "ready" | "deleted"; now: number };
}

const selectSetting = createPreparedQuery((db) =>
  db
    .select()
    .from(settings)
    .where(eq(settings.name, sql.placeholder("name"))),
);

export async function getSetting<K extends keyof ServerState>(db: Db, name: K): Promise<ServerState[K] | undefined> {
  return (await selectSetting(db).execute({ name }))[0]?.value as ServerState[K] | undefined;
}

export async function setSetting<K extends keyof ServerState>(db: Db, name: K, value: ServerState[K]): Promise<void> {
  await db.insert(settings).values({ name, value }).onConflictDoUpdate({ target: settings.name, set: { value } });
}

/** `revision` is incremented whenever data that a page shows has changed. */
type TotalName = "spans" | "answers" | "revision";

const upsertTotals = createBulkInsert(totals, (insert) =>
  insert.onConflictDoUpdate({
    target: totals.name,
    set: { value: sql`${totals.value} + ${buildExcludedValue(totals.value)}` },
  }),
);

const changeTotal = createCounterWrite<typeof totals.$inferSelect>("totals", {
  async apply(db, changes) {
    const sums = new Map<string, number>();
    for (const { name, value } of changes) sums.set(name, (sums.get(name) ?? 0) + value);
    await upsertTotals(
      db,
      [...sums].map(([name, value]) => ({ name, value })),
    );
  },
});

export async function addToTotal(db: Db, name: TotalName, value: number): Promise<void> {
  await changeTotal(db, { name, value });
}

/** Makes open pages refresh, and invalidates cached reports. */
export async function incrementRevision(db: Db): Promise<void> {
  await addToTotal(db, "revision", 1);
}

const selectTotals = createPreparedQuery((db) => db.select().from(totals));

export async function getTotals(db: Db): Promise<Record<TotalName, number>> {
  const rows = await selectTotals(db).execute();
  return { spans: 0, answers: 0, revision: 0, ...Object.fromEntries(rows.map(({ name, value }) => [name, value])) };
}

const storeProbeTimes = createDeferredWrite<number>((db, times) => setSetting(db, "healthProbeAt", times.at(-1)!));

export function writeHealthProbe(db: Db): Promise<void> {
  return storeProbeTimes(db, [Date.now()]);
}
