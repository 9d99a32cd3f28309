import * as z from "zod";
import { countCases, selectCase, selectCases, type GoldenCaseRow } from "@/db/golden-cases";
import { authorizeAction, authorizeAnswer } from "@/lib/features/auth/authorize";
import { getAnswer } from "@/lib/features/answers/get-answer";
import { MAX_GOLDEN_CASES, ensureCaseId, type GoldenCase, type NamedCase } from "@/lib/ingest/files/golden-case";
import { AppError } from "@/lib/shared/errors";
import { projectNameSchema } from "@/lib/pipeline/views/filter";
import { NO_CORRECTIONS } from "@/lib/diagnosis/no-corrections";
import { correctionsSchema } from "@/lib/diagnosis/review";
import { buildAnswerCase } from "./build-answer-case";
import { findComplaint } from "./build-bad-answer";
import { checkOriginalAnswer } from "./check-original-answer";
import { listCorrectedFields } from "./merge-corrections";
import type { OriginalAnswerResult } from "./responses";
import { maskCases } from "./store-cases";

export const CASE_PAGE_SIZE = 50;

export const caseQuerySchema = z.object({
  project: projectNameSchema,
  q: z.string().max(500).optional(),
  modelWritten: z.stringbool().optional(),
  page: z.coerce.number().int().min(1).max(1e6).default(1),
});

export const caseFromAnswerSchema = z.object({
  /** Replaces the review's corrections, so that unsaved ones count too. */
  corrections: correctionsSchema.optional(),
  /** Lets corrections overwrite the values of an edited case. */
  replace: z.boolean().optional(),
});

export type CaseView = NamedCase & Pick<GoldenCaseRow, "version" | "answerId">;

export type SavedCase = CaseView & { originalAnswer: OriginalAnswerResult | null };

const toCaseView = ({ value, id, version, answerId }: GoldenCaseRow): CaseView => ({
  ...value,
  caseId: id,
  version,
  answerId,
});

export function throwCaseLimitError(): never {
  throw new AppError(
    "payload_too_large",
    `The project has reached the limit of ${MAX_GOLDEN_CASES.toLocaleString("en-US")} golden cases.`,
  );
}

/** Newest first. `drafts` counts the project's cases that wait for a reviewer. */
export async function listCases(
  query: z.infer<typeof caseQuerySchema>,
): Promise<{ items: CaseView[]; total: number; drafts: number }> {
  const { db } = await authorizeAction("read", query.project);
  return {
    items: (await selectCases(db, query, (query.page - 1) * CASE_PAGE_SIZE, CASE_PAGE_SIZE)).map(toCaseView),
    total: (await countCases(db, query)).total,
    drafts: (await countCases(db, { project: query.project, modelWritten: true })).total,
  };
}

export async function getCase(project: string, id: string): Promise<CaseView | null> {
  const row = await selectCase((await authorizeAction("read", project)).db, project, id);
  return row ? toCaseView(row) : null;
}

/** Also scores the answer that the case was made from. */
export async function getCheckedCase(project: string, id: string): Promise<SavedCase | null> {
  const view = await getCase(project, id);
  const source = view?.answerId ? await getAnswer(view.answerId) : null;
  return view && { ...view, originalAnswer: await checkOriginalAnswer(view, source) };
}

export async function addCase(project: string, value: GoldenCase): Promise<CaseView | null> {
  const { db, writer } = await authorizeAction("review", project);
  const newCase = (await maskCases(db, project, [ensureCaseId(value)]))[0]!;
  const { added } = (await writer.storeNewCases(project, [newCase])) ?? throwCaseLimitError();
  if (!added)
    throw new AppError("conflict", `Case "${newCase.caseId}" already has this ${value.caseId ? "id" : "question"}.`);
  return await getCase(project, newCase.caseId);
}

export async function changeCase(
  project: string,
  id: string,
  { version, ...value }: GoldenCase & { version?: number },
): Promise<SavedCase | null> {
  const { writer } = await authorizeAction("review", project);
  const row = await writer.storeEditedCase(project, { ...value, caseId: id }, version);
  if (row === "stale")
    throw new AppError("conflict", "This case was modified after you opened it. Copy your edits and reload.");
  return row === "missing" ? null : await getCheckedCase(project, id);
}

export async function deleteGoldenCase(project: string, id: string): Promise<CaseView | null> {
  const { writer } = await authorizeAction("review", project);
  const existing = await getCase(project, id);
  if (existing) await writer.removeCase(project, id);
  return existing;
}

/** Null when there is no such answer. */
export async function createCaseFromAnswer(
  id: string,
  { corrections: draft, replace }: z.infer<typeof caseFromAnswerSchema>,
): Promise<SavedCase | null> {
  const context = await authorizeAnswer("review", id);
  const answer = context && (await getAnswer(context.row.id));
  if (!context || !answer) return null;
  if (!answer.question?.trim())
    throw new AppError("invalid_request", `Cannot create a case: answer "${answer.id}" has no question.`);
  const corrections = draft ?? answer.review?.corrections ?? NO_CORRECTIONS;
  const source = {
    answerId: answer.id,
    complainantId: findComplaint(answer)?.userId ?? null,
    correctedFields: listCorrectedFields(corrections),
    replace,
  };
  const result =
    (await context.writer.storeAnswerCase(
      answer.project,
      ensureCaseId(buildAnswerCase(answer, corrections)),
      source,
    )) ?? throwCaseLimitError();
  if (!Array.isArray(result))
    return { ...toCaseView(result), originalAnswer: await checkOriginalAnswer(result.value, answer) };
  const values = result.map(({ field, stored }) => `\`${field}\` is “${stored}”`);
  throw new AppError("conflict", `The correction would overwrite values of the existing case: ${values.join("; ")}.`);
}
