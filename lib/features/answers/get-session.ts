import type * as z from "zod";
import { selectAnswersByTimestamp, type AnswerRow } from "@/db/answers";
import { selectAnnotatedTraceIds } from "@/db/annotated-traces";
import type { Db } from "@/db/db";
import { selectAnswerSummaries, type AnswerSummaryRow } from "@/db/list-answers";
import { resolveCause } from "@/lib/diagnosis/resolve-cause";
import { authorizeFilter } from "@/lib/features/auth/authorize";
import { applyClaimOverrides } from "@/lib/features/reviews/override-claims";
import { getUnannotatedInputs, loadCauseInputs, loadTraceAnswers } from "@/lib/pipeline/load-answer";
import { ANALYSIS_VERSION } from "@/lib/pipeline/traces/analysis";
import { filterSchema } from "@/lib/pipeline/views/filter";
import { pageSchema, toAnswerSummary } from "./list-answers";
import type { SessionPage, SessionPreview, SessionTurn } from "./session-response";

export const sessionQuerySchema = filterSchema
  .pick({ project: true, environment: true })
  .extend({ cursor: pageSchema.shape.cursor });

const PAGE_SIZE = 50;
/** About one screen of turns. */
const PREVIEW_SIZE = 3;
/** An application may give all its traffic one session id, so the earlier turns are counted only up to this limit. */
const MAX_COUNTED_TURNS = 20 * PAGE_SIZE;

/** Loads the turns of `rows`, which are of one trace. `isAnnotated` is from `selectAnnotatedTraceIds`. */
async function loadTraceTurns(db: Db, rows: AnswerRow[], isAnnotated: boolean): Promise<SessionTurn[]> {
  const answers = await loadTraceAnswers(db, rows);
  const turns: SessionTurn[] = [];
  for (const [index, row] of rows.entries()) {
    const inputs = isAnnotated ? await loadCauseInputs(db, row) : getUnannotatedInputs(row);
    // The offsets in the diagnosis of another version may not fit the answer.
    const claims = row.version === ANALYSIS_VERSION ? resolveCause(inputs).diagnosis?.claims : [];
    turns.push({
      ...toAnswerSummary(row),
      question: answers[index]?.question ?? row.question,
      answer: answers[index]?.answer ?? null,
      userId: row.userId,
      feedback: inputs.feedback,
      claims: applyClaimOverrides(claims ?? [], inputs.review?.corrections.claims ?? []).map(
        ({ start, end, verdict }) => ({ start, end, verdict }),
      ),
    });
  }
  return turns;
}

async function loadTurns(db: Db, summaries: AnswerSummaryRow[]): Promise<SessionTurn[]> {
  const turnsById = new Map<string, SessionTurn>();
  const rows = await selectAnswersByTimestamp(
    db,
    summaries.map(({ at }) => at),
  );
  const rowsByTrace = Map.groupBy(rows, (row) => row.traceId);
  const annotatedTraceIds = await selectAnnotatedTraceIds(db, [...rowsByTrace.keys()]);
  for (const [traceId, traceRows] of rowsByTrace)
    for (const turn of await loadTraceTurns(db, traceRows, annotatedTraceIds.has(traceId)))
      turnsById.set(turn.id, turn);
  return summaries.flatMap(({ id }) => turnsById.get(id) ?? []);
}

type SessionQuery = z.infer<typeof sessionQuerySchema>;
type SessionRows = Omit<SessionPage, "items"> & { db: Db; rows: AnswerSummaryRow[] };

/**
 * Selects the page of a session's turns that contains the time `cursor`, or the first page. Without a `project`, it
 * uses that of the session's first turn. Returns null if the caller may read no such session.
 */
async function selectSessionRows(sessionId: string, { cursor, ...scope }: SessionQuery): Promise<SessionRows | null> {
  const { db, filter: requestedFilter } = await authorizeFilter({ ...scope, sessionId });
  const project =
    scope.project ?? (await selectAnswerSummaries(db, requestedFilter, { after: 0, limit: 1 }))[0]?.project;
  if (project === undefined) return null;
  const filter = { ...requestedFilter, project };
  const before = Number(cursor ?? 0);
  const earlierTurns = cursor ? await selectAnswerSummaries(db, filter, { before, limit: MAX_COUNTED_TURNS }) : [];
  // Pages start at multiples of the page size, whichever of their turns `cursor` names.
  const indexInPage = earlierTurns.length % PAGE_SIZE;
  const after = (earlierTurns[indexInPage - 1]?.at ?? before) - 1;
  const pageSummaries = await selectAnswerSummaries(db, filter, { after, limit: PAGE_SIZE + 1 });
  if (earlierTurns.length + pageSummaries.length === 0) return null;
  const nextTurn = pageSummaries.splice(PAGE_SIZE)[0];
  return {
    sessionId,
    project,
    offset: earlierTurns.length < MAX_COUNTED_TURNS ? earlierTurns.length - indexInPage : null,
    db,
    rows: pageSummaries,
    previousCursor: earlierTurns[indexInPage + PAGE_SIZE - 1]?.at.toString() ?? null,
    nextCursor: nextTurn?.at.toString() ?? null,
  };
}

/** Returns the page of `selectSessionRows` with the answer, claims and votes of every turn. */
export async function getSession(sessionId: string, query: SessionQuery): Promise<SessionPage | null> {
  const selection = await selectSessionRows(sessionId, query);
  if (!selection) return null;
  const { db, rows, ...page } = selection;
  return { ...page, items: await loadTurns(db, rows) };
}

/** Like `getSession`, but assembles only `PREVIEW_SIZE` turns, from `query.cursor` on. */
export async function getSessionPreview(sessionId: string, query: SessionQuery): Promise<SessionPreview | null> {
  const selection = await selectSessionRows(sessionId, query);
  if (!selection) return null;
  const { db, rows, ...page } = selection;
  const startAt = Number(query.cursor ?? 0);
  const previewRows = rows.filter(({ at }) => at >= startAt).slice(0, PREVIEW_SIZE);
  return {
    ...page,
    summaries: rows.map((row) => ({ ...toAnswerSummary(row), userId: row.userId })),
    initialTurns: await loadTurns(db, previewRows),
  };
}
