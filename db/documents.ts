import { and, count, desc, eq, getTableColumns, isNotNull, isNull, lte, or, sql, type SQL } from "drizzle-orm";
import { KEY_LENGTH } from "@/lib/assembly/chunk-keys";
import type { AnswerChunkUsage, UsageLevel } from "@/lib/diagnosis/chunk-usage";
import type { AttributeFilter } from "@/lib/pipeline/views/filter";
import { matchesAttributes, matchesUserAndSession, type TimeRange } from "./attribute-filter";
import { containsSubstring } from "./contains-substring";
import { hasChangedRows, createBulkInsert, createPreparedQuery, isInList, toListParameter, type Db } from "./db";
import { fetchRows } from "./fetch-rows";
import { isPostgres } from "./engine";
import { answers, hasFaultyDocument, chunks, buildDocumentKeySql, documents } from "./schema";
import { markTextsForDeletion } from "./texts";
import { lockAllWrites } from "./transaction";
import { buildUnnest, toUnnestParameters } from "./unnest";

export type DocumentRow = typeof documents.$inferSelect;
export type UsageDelta = Pick<DocumentRow, "project" | "key" | UsageLevel | "firstAt">;

const placeholder = sql.placeholder;
const matchesKey = (table: typeof documents | typeof chunks): ReturnType<typeof and> =>
  and(eq(table.project, placeholder("project")), eq(table.key, placeholder("key")));

function createUsageStatements(table: typeof documents | typeof chunks) {
  const { project, key, retrieved, shown, used, firstAt } = table;
  const columns = { project, key, retrieved, shown, used, firstAt };
  const buildInput = (name: keyof UsageDelta): SQL =>
    isPostgres ? sql`input.${sql.identifier(name)}` : sql`${placeholder(name)}`;
  const sums = {
    retrieved: sql`${retrieved} + ${buildInput("retrieved")}`,
    shown: sql`${shown} + ${buildInput("shown")}`,
    used: sql`${used} + ${buildInput("used")}`,
    firstAt: sql`case when ${firstAt} < ${buildInput("firstAt")} then ${firstAt} else ${buildInput("firstAt")} end`,
  };
  return {
    columns,
    addToRow: createPreparedQuery((db) => db.update(table).set(sums).where(matchesKey(table))),
    addToRows: createPreparedQuery((db) =>
      db
        .update(table)
        .set(sums)
        .from(buildUnnest(columns))
        .where(and(eq(project, buildInput("project")), eq(key, buildInput("key"))))
        .returning({ key }),
    ),
    selectKeys: createPreparedQuery((db) =>
      db
        .select({ key })
        .from(table)
        .where(and(eq(project, placeholder("project")), isInList(key, "keys"))),
    ),
    deleteUnused: createPreparedQuery((db) =>
      db
        .delete(table)
        .where(and(eq(project, placeholder("project")), isInList(key, "keys"), lte(retrieved, 0)))
        .returning(),
    ),
  };
}
const [documentStatements, chunkStatements] = [createUsageStatements(documents), createUsageStatements(chunks)];

const groupByTable = (deltas: UsageDelta[]): Map<typeof chunkStatements, UsageDelta[]> =>
  Map.groupBy(deltas, ({ key }) => (key.length === KEY_LENGTH.document ? documentStatements : chunkStatements));

/** Selects the keys of those `deltas` whose document or chunk has a row. */
export async function selectStoredKeys(db: Db, deltas: UsageDelta[]): Promise<string[]> {
  const storedKeys: string[] = [];
  for (const [{ selectKeys }, group] of groupByTable(deltas))
    for (const [project, rows] of Map.groupBy(group, (delta) => delta.project))
      for (const { key } of await selectKeys(db).execute({
        project,
        keys: toListParameter(rows.map((row) => row.key)),
      }))
        storedKeys.push(key);
  return storedKeys;
}

/**
 * Adds `deltas` to the counts of their documents and chunks, and deletes a row when `retrieved` falls to 0. Returns the
 * deltas that have no row.
 */
export async function addUsage(db: Db, deltas: UsageDelta[]): Promise<UsageDelta[]> {
  const storedKeys = new Set<string>();
  for (const [{ columns, addToRow, addToRows, deleteUnused }, group] of groupByTable(deltas)) {
    if (isPostgres)
      for (const { key } of await addToRows(db).execute(toUnnestParameters(columns, group))) storedKeys.add(key);
    else for (const delta of group) if (hasChangedRows(await addToRow(db).execute(delta))) storedKeys.add(delta.key);
    const decreases = group.filter(({ retrieved }) => retrieved < 0);
    for (const [project, rows] of Map.groupBy(decreases, (delta) => delta.project)) {
      const deletedRows = await deleteUnused(db).execute({
        project,
        keys: toListParameter(rows.map(({ key }) => key)),
      });
      // A concurrent transaction may rely on `selectStoredKeys` having found the row.
      if (deletedRows.length > 0) lockAllWrites(db);
      const textKeys = deletedRows.flatMap((row) => ("textKey" in row && row.textKey) || []);
      if (textKeys.length > 0) await markTextsForDeletion(db, project, textKeys);
    }
  }
  return deltas.filter(({ key }) => !storedKeys.has(key));
}

export const insertDocuments = createBulkInsert(documents);

export async function renameDocument(db: Db, project: string, key: string, name: string): Promise<void> {
  await db
    .update(documents)
    .set({ name })
    .where(and(eq(documents.project, project), eq(documents.key, key)));
}

const deleteRow = createPreparedQuery((db) => db.delete(documents).where(matchesKey(documents)));

export async function deleteDocument(db: Db, project: string, key: string): Promise<void> {
  await deleteRow(db).execute({ project, key });
}

const selectRow = createPreparedQuery((db) => db.select().from(documents).where(matchesKey(documents)));

export async function selectDocument(db: Db, project: string, key: string): Promise<DocumentRow | undefined> {
  return (await selectRow(db).execute({ project, key }))[0];
}

/** For each chunk of a document, counts the answers in which it is the faulty chunk. */
export async function countAnswersByFaultyChunk(
  db: Db,
  project: string,
  documentKey: string,
): Promise<Map<string | null, number>> {
  const rows = await db
    .select({ key: answers.faultyChunkKey, answers: count() })
    .from(answers)
    .where(and(eq(answers.project, project), hasFaultyDocument(documentKey)))
    .groupBy(answers.faultyChunkKey);
  return new Map(rows.map((row) => [row.key, row.answers]));
}

export interface DocumentQuery {
  project: string;
  uploaded: boolean;
  q?: string;
  sort: UsageLevel | "blamed";
  offset: number;
  limit: number;
}

function matchesQuery({ project, uploaded, q }: DocumentQuery): SQL | undefined {
  return and(
    eq(documents.project, project),
    uploaded ? isNotNull(documents.hash) : isNull(documents.hash),
    q ? or(containsSubstring(documents.name, q), containsSubstring(documents.source, q)) : undefined,
  );
}

/** Selects all documents that match `query`, regardless of its order and page. */
export async function selectMatchingDocuments(db: Db, query: DocumentQuery): Promise<DocumentRow[]> {
  return await fetchRows(
    db.select().from(documents).where(matchesQuery(query)).orderBy(documents.source, documents.key),
  );
}

/** Selects the chunk usage of up to `limit` answers in `timeRange` that match `filter`. */
export async function selectAnswerUses(
  db: Db,
  filter: AttributeFilter & { project: string },
  { timeRange, limit = Number.MAX_SAFE_INTEGER }: { timeRange?: TimeRange; limit?: number },
): Promise<AnswerChunkUsage[]> {
  // With no user or session, `is true` makes the planner use the index of `at`, which has the fewest pages to read.
  const hasProject = eq(answers.project, filter.project);
  const isInProject = matchesUserAndSession(filter) ? hasProject : sql`(${hasProject}) is true`;
  return await fetchRows(
    db
      .select({ uses: answers.uses, faultyChunkKey: answers.faultyChunkKey })
      .from(answers)
      .where(and(isInProject, matchesAttributes(filter, timeRange)))
      .limit(limit),
  );
}

export async function selectDocuments(
  db: Db,
  query: DocumentQuery,
): Promise<{ rows: (DocumentRow & { blamed: number })[]; total: number }> {
  const { project, sort, offset, limit } = query;
  const where = matchesQuery(query);
  const documentKey = buildDocumentKeySql(answers.faultyChunkKey);
  const faultCounts = db
    .select({ document: documentKey.as("document"), blames: count().as("blames") })
    .from(answers)
    .where(and(eq(answers.project, project), isNotNull(answers.faultyChunkKey)))
    .groupBy(documentKey)
    .as("blame");
  const faultCount = sql`coalesce(${faultCounts.blames}, 0)`.mapWith(Number);
  const rows = await db
    .select({ ...getTableColumns(documents), blamed: faultCount })
    .from(documents)
    .leftJoin(faultCounts, eq(faultCounts.document, documents.key))
    .where(where)
    .orderBy(
      desc(sort === "blamed" ? faultCount : documents[sort]),
      desc(documents.retrieved),
      documents.source,
      documents.key,
    )
    .limit(limit)
    .offset(offset);
  return { rows, total: (await db.select({ total: count() }).from(documents).where(where))[0]?.total ?? 0 };
}
