import type { AnswerRow } from "@/db/answers";
import { selectAnswerReplays, selectReplay } from "@/db/replays";
import { areModelsRunning } from "@/lib/diagnosis/model/models-state";
import { findUnmatchedEdit, listEditableChunkIds } from "@/lib/diagnosis/replay/apply-change";
import { quoteText } from "@/lib/diagnosis/wording";
import { authorizeAction, authorizeAnswer, type ServiceContext } from "@/lib/features/auth/authorize";
import { hasPermission } from "@/lib/shared/caller";
import { AppError } from "@/lib/shared/errors";
import { assertStartable, buildFailedPreview, buildPreview, type PreparedReplay } from "./build-preview";
import { buildReplayView } from "./build-replay-view";
import { loadSubject, type ReplaySubject } from "./load-subject";
import { loadEnvironment, planReplay } from "./plan-replay";
import type { ReplayRequest } from "./requests";
import type { Replay, ReplayPreview } from "./responses";

const MAX_LISTED_REPLAYS = 10;

/** A mistyped id or text would otherwise be ignored, and a different change be tested. */
function assertTargetsExist({ answer }: ReplaySubject, request: ReplayRequest): void {
  const { removeChunkIds = [], firstChunkIds = [] } = request;
  const editableIds = listEditableChunkIds(answer);
  const missingId = [...removeChunkIds, ...firstChunkIds].find((id) => !editableIds.includes(id));
  if (missingId !== undefined)
    throw new AppError(
      "invalid_request",
      `The prompt does not contain the whole text of a chunk with the id ${quoteText(missingId)}.`,
    );
  const missingText = findUnmatchedEdit(answer, request);
  if (missingText)
    throw new AppError("invalid_request", `The system prompt does not contain ${quoteText(missingText)}.`);
}

async function prepareReplay(
  { db, row, models }: ServiceContext & { row: AnswerRow },
  request: ReplayRequest,
): Promise<PreparedReplay> {
  let subject: ReplaySubject | undefined;
  try {
    subject = await loadSubject(db, row);
    assertTargetsExist(subject, request);
    const environment = await loadEnvironment(db, subject, areModelsRunning(models()));
    return buildPreview([planReplay(subject, request, environment)], subject, environment);
  } catch (error) {
    return buildFailedPreview(error, subject);
  }
}

/** Sends nothing to the LLM. */
export async function previewReplay(answerId: string, request: ReplayRequest): Promise<ReplayPreview | null> {
  const context = await authorizeAnswer("read", answerId);
  return context && (await prepareReplay(context, request)).preview;
}

export async function startReplay(answerId: string, request: ReplayRequest): Promise<Replay | null> {
  const context = await authorizeAnswer("review", answerId);
  if (!context) return null;
  const prepared = await prepareReplay(context, request);
  assertStartable(prepared);
  await context.writer.storeReplays(prepared.rows);
  return buildReplayView(prepared.rows[0]!);
}

export async function getReplay(id: string): Promise<Replay | null> {
  const { db, caller } = await authorizeAction("read");
  const row = await selectReplay(db, id);
  return row && hasPermission(caller, "read", row.project) ? buildReplayView(row) : null;
}

/** Newest first. */
export async function listReplays(answerId: string): Promise<{ items: Replay[] } | null> {
  const context = await authorizeAnswer("read", answerId);
  return (
    context && { items: (await selectAnswerReplays(context.db, context.row, MAX_LISTED_REPLAYS)).map(buildReplayView) }
  );
}
