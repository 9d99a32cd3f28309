import { and, eq } from "drizzle-orm";
import type { ErasureCounts, ErasureStep } from "@/lib/pipeline/views/erasure";
import { createBulkInsert, type Db } from "./db";
import { enqueueJob } from "./jobs";
import { erasures, erasureSteps } from "./schema";

export type ErasureRow = typeof erasures.$inferSelect;

const insertSteps = createBulkInsert(erasureSteps);

export async function insertErasure(db: Db, erasure: ErasureRow, steps: ErasureStep[]): Promise<void> {
  await db.insert(erasures).values(erasure);
  await insertErasureSteps(db, erasure.id, steps);
  await enqueueJob(db, "erasure", { id: erasure.id });
}

/** The erasure must have no other step. */
export async function insertErasureSteps(db: Db, erasureId: string, steps: ErasureStep[]): Promise<void> {
  await insertSteps(
    db,
    steps.map((step, position) => ({ erasureId, position, step })),
  );
}

export async function selectErasure(db: Db, id: string): Promise<ErasureRow | undefined> {
  return (await db.select().from(erasures).where(eq(erasures.id, id)))[0];
}

export async function updateErasureCounts(db: Db, id: string, counts: ErasureCounts): Promise<void> {
  await db.update(erasures).set({ counts }).where(eq(erasures.id, id));
}

/** Deletes and returns the first remaining step of an erasure. */
export async function dequeueErasureStep(db: Db, erasureId: string): Promise<ErasureStep | undefined> {
  const hasErasureId = eq(erasureSteps.erasureId, erasureId);
  const [row] = await db.select().from(erasureSteps).where(hasErasureId).orderBy(erasureSteps.position).limit(1);
  if (row) await db.delete(erasureSteps).where(and(hasErasureId, eq(erasureSteps.position, row.position)));
  return row?.step;
}
