import { LRUCache } from "lru-cache";
import type { AnswerRow } from "@/db/answers";
import type { Db } from "@/db/db";
import { selectFeedback } from "@/db/feedback";
import { selectFragmentsBySeq } from "@/db/fragments";
import { selectJudgement } from "@/db/judge";
import { selectReplayedCause } from "@/db/replays";
import { selectReview } from "@/db/reviews";
import type { Answer } from "@/lib/assembly/answer";
import { assembleLocatedAnswers, reassembleParts } from "@/lib/assembly/assemble-answers";
import type { CauseInputs } from "@/lib/diagnosis/resolve-cause";
import type { Review } from "@/lib/diagnosis/review";
import type { ScoreScope } from "@/lib/ingest/scores/score-scope";
import type { AnswerFeedback } from "@/lib/shared/feedback";
import { matchStoredAnswer, type StoredIdentity } from "./traces/answer-identity";
import { decodeTrace, loadTrace, type LoadedTrace } from "./traces/load-trace";
import { attachTeamRules } from "./traces/attach-team-rules";

export interface LoadedAnswer {
  answer: Answer;
  /** For a row with a `source`, only the fragments that it lists. */
  trace: LoadedTrace;
}

type SourceRow = StoredIdentity & Pick<AnswerRow, "traceId" | "revision" | "source">;

interface AssembledRows {
  /** One element for each row. */
  answers: (Answer | undefined)[];
  trace: LoadedTrace;
}

/** Reads only the fragments that the rows' sources list. Returns undefined unless they reproduce every answer. */
async function assembleFromSources(db: Db, traceId: string, rows: SourceRow[]): Promise<AssembledRows | undefined> {
  const sources = rows.flatMap(({ source }) => source ?? []);
  if (sources.length < rows.length) return undefined;
  const fragments = await selectFragmentsBySeq(
    db,
    traceId,
    sources.flatMap(({ fragmentSeqs }) => fragmentSeqs),
  );
  const trace = await decodeTrace(db, traceId, fragments);
  const answers = reassembleParts(trace.spans, sources).map(
    (answer, index) => answer && { ...answer, id: rows[index]!.id },
  );
  return answers.every(Boolean) ? { answers, trace } : undefined;
}

/** Reads no spans after the rows' revisions, so that the offsets in the stored diagnoses fit. */
async function assembleRows(db: Db, traceId: string, rows: SourceRow[]): Promise<AssembledRows> {
  const assembled = await assembleFromSources(db, traceId, rows);
  if (assembled) return assembled;
  const trace = await loadTrace(db, traceId, Math.max(...rows.map(({ revision }) => revision)));
  const located = assembleLocatedAnswers(trace.spans);
  return { answers: rows.map((row) => matchStoredAnswer(located, row)), trace };
}

const MIN_CACHED_SPAN_COUNT = 200;
const traceCache = new LRUCache<string, AssembledRows>({ max: 3, ttl: 30_000, ttlAutopurge: true });

/**
 * Assembles the answer of a stored row, with its project's rules. With `cacheKey`, an answer with many spans is
 * assembled once for repeated calls.
 */
export async function loadAnswer(db: Db, row: SourceRow, cacheKey?: string): Promise<LoadedAnswer | undefined> {
  const cached = cacheKey ? traceCache.get(cacheKey) : undefined;
  const { answers, trace } = cached ?? (await assembleRows(db, row.traceId, [row]));
  if (cacheKey && !cached && trace.spans.length >= MIN_CACHED_SPAN_COUNT) traceCache.set(cacheKey, { answers, trace });
  return answers[0] && { answer: await attachTeamRules(db, answers[0]), trace };
}

/** Like `loadAnswer` for the `rows` of one trace, whose fragments are read once. The answers have no team rules. */
export async function loadTraceAnswers(db: Db, rows: AnswerRow[]): Promise<(Answer | undefined)[]> {
  return rows[0] ? (await assembleRows(db, rows[0].traceId, rows)).answers : [];
}

type CauseRow = Pick<AnswerRow, "traceId" | "id" | "revision" | "diagnosis" | "lookup"> & ScoreScope;

/** The result of `loadCauseInputs`, without its queries, for a trace that `selectAnnotatedTraceIds` omits. */
export function getUnannotatedInputs({ diagnosis, lookup }: CauseRow): Awaited<ReturnType<typeof loadCauseInputs>> {
  return { measured: diagnosis, lookup, feedback: [], review: null };
}

/** Reads the inputs of `resolveCause` for a row. A caller that already has the row's `feedback` saves a query. */
export async function loadCauseInputs(
  db: Db,
  row: CauseRow,
  feedback?: AnswerFeedback[],
): Promise<CauseInputs & { feedback: AnswerFeedback[]; review: Review | null }> {
  return {
    measured: row.diagnosis,
    llmVerdict: await selectJudgement(db, row),
    lookup: row.lookup,
    feedback: feedback ?? (await selectFeedback(db, row.traceId, row)),
    replayedCause: await selectReplayedCause(db, row),
    review: await selectReview(db, row.traceId, row.id),
  };
}
