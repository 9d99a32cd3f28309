import { setImmediate } from "node:timers/promises";
import { selectAttributeChunkUsage } from "@/db/attribute-chunk-usage";
import { selectCompleteRollupToken } from "@/db/attribute-rollups";
import { countRollupRows } from "@/db/counts";
import type { Db } from "@/db/db";
import { selectAnswerUses, selectDocuments, selectMatchingDocuments, type DocumentQuery } from "@/db/documents";
import { memoizeByRevision } from "@/db/memoize-by-revision";
import { countChunkUsage, NO_USAGE, type UsageCounts } from "@/lib/diagnosis/chunk-usage";
import { hasAttributeFilter, pickAttributeFilter, type AttributeFilter } from "@/lib/pipeline/views/filter";

/** More answers than this are read one day at a time, which bounds memory and lets other reports run in between. */
const MAX_SINGLE_QUERY_ANSWERS = 20_000;

/**
 * Counts the usage of every document and chunk, by key, in the answers that match `filter`. Its cost grows with the
 * number of those answers.
 */
const countUsageFromAnswers = memoizeByRevision(async (db: Db, filter: AttributeFilter & { project: string }) => {
  const rows = await selectAnswerUses(db, filter, { limit: MAX_SINGLE_QUERY_ANSWERS + 1 });
  if (rows.length <= MAX_SINGLE_QUERY_ANSWERS) return countChunkUsage(rows);
  const usageByKey = new Map<string, UsageCounts>();
  for (const timeRange of await countRollupRows(db, { project: filter.project, expired: false }, ["day"])) {
    countChunkUsage(await selectAnswerUses(db, filter, { timeRange }), usageByKey);
    await setImmediate();
  }
  return usageByKey;
});

/** The usage of each of `keys` in the answers that match `filter`. */
export async function countFilteredUsage(
  db: Db,
  filter: AttributeFilter & { project: string },
  keys: string[],
): Promise<UsageCounts[]> {
  const { project } = filter;
  const token = await selectCompleteRollupToken(db, filter);
  const usageByKey = await (token
    ? selectAttributeChunkUsage(db, { project, token }, keys)
    : countUsageFromAnswers(db, { project, ...pickAttributeFilter(filter) }));
  return keys.map((key) => usageByKey.get(key) ?? NO_USAGE);
}

/** Like `selectDocuments`. With an attribute filter, it lists and counts only what the matching answers retrieved. */
export async function selectDocumentPage(
  db: Db,
  query: DocumentQuery & AttributeFilter,
): ReturnType<typeof selectDocuments> {
  if (!hasAttributeFilter(query)) return await selectDocuments(db, query);
  const { sort, offset, limit } = query;
  const documents = await selectMatchingDocuments(db, query);
  const usage = await countFilteredUsage(
    db,
    query,
    documents.map(({ key }) => key),
  );
  const rows = documents
    .map((document, index) => ({ ...document, ...usage[index]! }))
    .filter(({ retrieved }) => retrieved > 0)
    .sort((a, b) => b[sort] - a[sort] || b.retrieved - a.retrieved);
  return { rows: rows.slice(offset, offset + limit), total: rows.length };
}
