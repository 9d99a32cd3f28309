import * as z from "zod";
import { selectCases } from "@/db/golden-cases";
import { authorizeAction } from "@/lib/features/auth/authorize";
import { caseSchema, MAX_GOLDEN_CASES } from "@/lib/ingest/files/golden-case";
import { readUpload, type UploadedImportFile } from "@/lib/features/import/import-service";
import { truncateLine } from "@/lib/shared/text/clean-text";
import { formatCount } from "@/lib/shared/text/format";
import { AppError } from "@/lib/shared/errors";
import { throwCaseLimitError } from "./cases";
import { readCases } from "./read-cases";
import type { CaseImportCounts, ImportPreview } from "./responses";
import type { CaseImportOptions, CaseImportOutcome } from "./store-imported-cases";

const MAX_NAMED_CONFLICTS = 5;
const MAX_PREVIEWED_CASES = 100;

export const importOptionsSchema = z.object({
  conflicts: z.enum(["reject", "keep", "replace"]).default("reject"),
  previewedAt: z.iso.datetime().optional(),
});

type ProjectUpload = UploadedImportFile & { project: string };

/** One case a line, oldest first and with its keys in one order, so that a change is a small diff. */
export async function exportCases(project: string): Promise<string> {
  const { db } = await authorizeAction("read", project);
  const rows = await selectCases(db, { project }, 0, MAX_GOLDEN_CASES);
  return rows
    .reverse()
    .map(({ value }) => `${JSON.stringify(caseSchema.parse(value))}\n`)
    .join("");
}

async function runImport(upload: ProjectUpload, options: CaseImportOptions): Promise<CaseImportOutcome> {
  const { writer } = await authorizeAction("review", upload.project);
  const cases = await readCases(await readUpload(upload, "review"));
  return (await writer.storeImportedCases(upload.project, cases, options)) ?? throwCaseLimitError();
}

export async function previewCaseImport(upload: ProjectUpload): Promise<ImportPreview> {
  const previewedAt = new Date().toISOString();
  const { changes, replacements, rejected } = await runImport(upload, { conflicts: "reject", isDryRun: true });
  const ordered = [...new Set([...rejected, ...replacements])];
  return {
    ...changes,
    previewedAt,
    conflictCount: rejected.length,
    replacements: ordered.slice(0, MAX_PREVIEWED_CASES),
  };
}

/** All of the file is stored, or none of it. A case replaces the one that has its id, and none is deleted. */
export async function importCases(
  upload: ProjectUpload,
  options: z.infer<typeof importOptionsSchema>,
): Promise<CaseImportCounts> {
  const { changes, rejected } = await runImport(upload, options);
  if (rejected.length === 0) return changes;
  const ids = rejected.slice(0, MAX_NAMED_CONFLICTS).map(({ caseId }) => `"${truncateLine(caseId, 60)}"`);
  const remedy = options.previewedAt
    ? "Preview the file again."
    : "Export the set again, or pass conflicts=keep or conflicts=replace.";
  throw new AppError(
    "conflict",
    `Nothing was imported: ${upload.name} conflicts with newer edits to ${formatCount(rejected.length, "case")} (${ids.join(", ")}). ${remedy}`,
  );
}
