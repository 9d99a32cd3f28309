import type { NewAnswerRow } from "@/db/answers";
import type { Db } from "@/db/db";
import { enqueueLookup } from "@/db/lookups";
import { computeShortHash } from "@/lib/assembly/chunk-keys";
import { EVAL_ENVIRONMENT } from "@/lib/assembly/eval-trace";
import { isFailure, type Cause } from "@/lib/diagnosis/diagnosis";
import type { Review } from "@/lib/diagnosis/review";

type RowWithoutFix = Omit<NewAnswerRow, "fix" | "faultyChunkKey" | "quoted">;

/** Hashes everything that a look-up reads from an answer. The look-up is recomputed when this changes. */
export function hashLookupInput(
  { revision, version, rating, diagnosis }: RowWithoutFix,
  review: Review | null,
): string {
  const { passage, passageId, route } = review?.corrections ?? {};
  const measured = [diagnosis?.checker, diagnosis?.reason, diagnosis?.suspicion?.kind];
  return computeShortHash(
    8,
    JSON.stringify(
      [revision, version, rating === "down", measured, passage, passageId, route].map((value) => value ?? null),
    ),
  );
}

/** Sets the fix group and chunk keys of `row` from its look-up, and queues a look-up if that is missing or outdated. */
export async function assignFix(db: Db, review: Review | null, row: RowWithoutFix): Promise<NewAnswerRow> {
  const cause = row.cause as Cause;
  const fix = row.lookup?.fixes[cause];
  if (row.diagnosis && (row.flagged || row.lookup)) {
    const isCurrent = row.lookup?.of === hashLookupInput(row, review) && (fix || !isFailure(cause));
    if (!isCurrent) await enqueueLookup(db, row, row.rating === "down" || review ? "awaited" : "flagged");
  }
  return {
    ...row,
    fix: fix?.id ?? null,
    faultyChunkKey: (cause === "mismatch" && row.environment !== EVAL_ENVIRONMENT && fix?.chunk) || null,
    quoted: row.lookup?.quoted ?? null,
  };
}
