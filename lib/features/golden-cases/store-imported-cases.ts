import type { Db } from "@/db/db";
import { incrementRevision } from "@/db/settings";
import type { NamedCase } from "@/lib/ingest/files/golden-case";
import { diffCases } from "./diff-cases";
import type { CaseImportCounts, CaseReplacement } from "./responses";
import { matchStoredCases, storeCase } from "./store-cases";

export interface CaseImportOptions {
  /** What becomes of a case with a conflicting edit. `reject` stores none of the file. */
  conflicts: "reject" | "keep" | "replace";
  /** With `replace`, an edit after this time still rejects the file. */
  previewedAt?: string;
  isDryRun?: boolean;
}

export interface CaseImportOutcome {
  changes: CaseImportCounts;
  replacements: CaseReplacement[];
  /** Those of `replacements` that stop the import. */
  rejected: CaseReplacement[];
}

const isAfter = (time: string, other: string | undefined): boolean => !other || Date.parse(time) > Date.parse(other);

/** Stores nothing if `rejected` is not empty. Returns null if the project would exceed `MAX_GOLDEN_CASES`. */
export async function storeImportedCases(
  db: Db,
  project: string,
  cases: NamedCase[],
  { conflicts, previewedAt, isDryRun }: CaseImportOptions,
): Promise<CaseImportOutcome | null> {
  const matches = await matchStoredCases(db, project, cases);
  if (!matches) return null;
  const replacements: CaseReplacement[] = [];
  const writes = matches.filter(({ value, old }) => {
    if (!old) return true;
    const fields = diffCases(old.value, value);
    if (fields.length === 0) return false;
    const { editedAt, question } = old.value;
    const conflictingEditAt = editedAt && isAfter(editedAt, value.editedAt) ? editedAt : null;
    replacements.push({ caseId: old.id, question, conflictingEditAt, fields });
    return !conflictingEditAt || conflicts !== "keep";
  });
  const rejected = replacements.filter(
    ({ conflictingEditAt }) =>
      conflictingEditAt &&
      (conflicts === "reject" || (conflicts === "replace" && previewedAt && isAfter(conflictingEditAt, previewedAt))),
  );
  if (!isDryRun && rejected.length === 0) {
    for (const { value, old, position } of writes)
      await storeCase(db, project, value, { ...old, position, edited: true });
    await incrementRevision(db);
  }
  const added = writes.filter(({ old }) => !old).length;
  return {
    changes: { added, updated: writes.length - added, unchanged: cases.length - writes.length },
    replacements,
    rejected,
  };
}
