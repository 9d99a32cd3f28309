import { selectAnnotatedTraceIds } from "@/db/annotated-traces";
import {
  assignUniqueTimestamps,
  deleteAnswers,
  insertAnswers,
  selectScoreScopes,
  selectUsedTimestamps,
  type AnswerRow,
  type NewAnswerRow,
} from "@/db/answers";
import { selectMarkedProjects } from "@/db/chunks";
import { flushCounters } from "@/db/counters";
import { changeCounts } from "@/db/counts";
import type { Db } from "@/db/db";
import { removeExpiredAnswers } from "@/db/expired-answers";
import { updateUnmatchedFeedback, selectVotes } from "@/db/feedback";
import { markJudgementStale } from "@/db/judge";
import { runWithSettingsCache } from "@/db/project-settings";
import { acceptAnalyses, enqueueAllTraces, releaseTraces } from "@/db/analysis-jobs";
import { indexWords } from "@/db/search";
import { clearQuarantine } from "@/db/quarantine";
import { addToTotal, getSetting, incrementRevision, setSetting } from "@/db/settings";
import { lockAllWrites, lockCommitOrder, lockTraces } from "@/db/transaction";
import { getPlaceholderSpanId } from "@/lib/ingest/otlp/placeholder-ids";
import { updateChunkUsage, type NewAnswer } from "./documents/chunk-usage";
import { refreshMarkFingerprints } from "./documents/store-marks";
import { linkAnnotations } from "./feedback/link-annotations";
import { storeScoreVotes } from "./feedback/store-vote";
import { assignRollupTokens } from "./rollups/rollup-tokens";
import { ANALYSIS_VERSION, type AnalysisResult } from "./traces/analysis";
import { assignIdentities } from "./traces/answer-identity";
import { storeCalls } from "./traces/duplicate-calls";
import { buildAnswerRow, buildUnannotatedRow } from "./traces/answer-rows";
import { loadReplacements, type Replacement } from "./traces/replaced-answers";
import { loadSearchText } from "./traces/search-text";
import { storeDeliveries } from "./traces/store-deliveries";

type NewRow = NewAnswerRow & NewAnswer & { words: string };

/** Builds the rows that replace the trace's `previous` ones, and stores the votes that were read from its scores. */
async function buildTraceRows(
  db: Db,
  { traceId, answers, votes, previous, unchangedIds }: Replacement,
  isAnnotated: boolean,
): Promise<NewRow[]> {
  if (isAnnotated && votes) await storeScoreVotes(db, traceId, votes);
  if (isAnnotated) for (const row of previous) await markJudgementStale(db, row);
  const traceVotes = isAnnotated ? await selectVotes(db, traceId) : [];
  const identities = assignIdentities(previous, answers!, unchangedIds);
  const rows: NewRow[] = [];
  for (const [index, { row: measuredRow, words, uses, passages }] of answers!.entries()) {
    const previousRow = previous.find(({ id }) => id === identities[index]!.id);
    let lookup = previousRow?.lookup ?? null;
    // The finding stays valid until it is recomputed, unless the chunks that it refers to have changed. The fixes
    // are always kept, so that the answer stays in a group that has a ticket.
    if (lookup && !previousRow!.uses.equals(uses)) lookup = { ...lookup, of: "", finding: null };
    const row = { ...measuredRow, ...identities[index]!, uses, lookup, rollupTokens: null };
    const completeRow = await (isAnnotated ? buildAnswerRow(db, row, traceVotes) : buildUnannotatedRow(db, row));
    rows.push({ ...completeRow, passages, words: await loadSearchText(db, completeRow, words) });
  }
  if (isAnnotated) {
    const storedScopes = unchangedIds.length > 0 ? await selectScoreScopes(db, traceId) : [];
    const unchangedScopes = storedScopes.filter(({ id }) => !previous.some((row) => row.id === id));
    await updateUnmatchedFeedback(db, traceId, traceVotes, [...unchangedScopes, ...rows]);
  }
  return rows;
}

async function replaceRows(db: Db, removed: AnswerRow[], added: NewRow[]): Promise<void> {
  await deleteAnswers(db, removed);
  await assignUniqueTimestamps(db, added);
  await insertAnswers(db, added);
  await indexWords(db, added);
}

/** Changes the `at` of each of `rows` that another node has stored too since `replaceRows` assigned it. */
async function resolveTimestampCollisions(db: Db, rows: NewRow[]): Promise<void> {
  const sharedTimestamps = await selectUsedTimestamps(db, rows, 1);
  const collidingRows = rows.filter(({ at }) => sharedTimestamps.has(at));
  if (collidingRows.length === 0) return;
  const movedRows = collidingRows.map((row) => ({ ...row }));
  await replaceRows(db, collidingRows, movedRows);
  await changeCounts(db, movedRows, collidingRows);
}

/**
 * `reanalyses` is the value of that setting when the analysis began. If it has changed since, the traces stay in the
 * queue.
 */
export async function storeAnalyses(db: Db, analyses: AnalysisResult[], reanalyses?: number): Promise<void> {
  if ((await getSetting(db, "reanalyses")) !== reanalyses)
    return releaseTraces(
      db,
      analyses.map(({ traceId }) => traceId),
    );
  // These move scores between traces.
  if (analyses.some(({ traceId, linked }) => linked.length > 0 || getPlaceholderSpanId(traceId))) lockAllWrites(db);
  await lockTraces(
    db,
    analyses.map(({ traceId }) => traceId),
  );
  const accepted = (await acceptAnalyses(db, await loadReplacements(db, analyses))).filter(({ answers }) => answers);
  const traceIds = accepted.map(({ traceId }) => traceId);
  const annotatedTraceIds = await selectAnnotatedTraceIds(db, traceIds);
  const added: NewRow[] = [];
  await runWithSettingsCache(db, async () => {
    for (const analysis of accepted) {
      const { traceId, votes, linked } = analysis;
      const isAnnotated = annotatedTraceIds.has(traceId) || Boolean(votes?.length);
      added.push(...(await buildTraceRows(db, analysis, isAnnotated)));
      if (linked.length) await storeDeliveries(db, linked);
    }
  });
  const removed = accepted.flatMap(({ previous }) => previous);
  await assignRollupTokens(db, added);
  await replaceRows(db, removed, added);
  await linkAnnotations(db, analyses);

  await updateChunkUsage(db, added, removed);
  await changeCounts(db, added, removed);
  await removeExpiredAnswers(db, [...added, ...analyses.flatMap(({ origins }) => origins ?? [])]);
  await addToTotal(db, "answers", added.length - removed.length);
  await incrementRevision(db);
  await flushCounters(db);

  // Other nodes wait from here to the commit, so only checks that span traces belong here.
  if (await lockCommitOrder(db)) await resolveTimestampCollisions(db, added);
  await storeCalls(
    db,
    accepted.flatMap(({ traceId, calls }) => (calls ? { traceId, calls } : [])),
  );
}

/** Queues every trace again if the stored answers were built by another `ANALYSIS_VERSION`. */
export async function refreshAnalyses(db: Db): Promise<void> {
  if ((await getSetting(db, "analysisVersion")) === ANALYSIS_VERSION) return;
  await clearQuarantine(db);
  for (const project of await selectMarkedProjects(db)) await refreshMarkFingerprints(db, project);
  await enqueueAllTraces(db);
  await setSetting(db, "analysisVersion", ANALYSIS_VERSION);
}
