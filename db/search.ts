import { and, eq, getTableColumns, gte, sql, type SQL } from "drizzle-orm";
import { stem } from "porter2";
import { integer, table, text } from "./columns";
import { executeStatement, createPreparedQuery, isInList, type Db } from "./db";
import { isPostgres } from "./engine";
import { answers } from "./schema";
import { buildUnnest, toUnnestParameters } from "./unnest";

/** A text index, which Drizzle cannot describe: FTS5, or a tsvector. A row's id is its answer's `at`. */
export const search = table("search", {
  rowid: integer().notNull(),
  words: text(),
  // Only PostgreSQL has this one, which Citus distributes by.
  ...((isPostgres && { traceId: text() }) as { traceId: ReturnType<typeof text> }),
});

// The driver binds a number as a float, which FTS5 does not take as a bound.
export const castToBigint = (value: number): SQL => sql`cast(${value} as bigint)`;

const CREATE_STATEMENTS = isPostgres
  ? [
      `create table if not exists search (trace_id text collate "C", rowid bigint, words tsvector, primary key (trace_id, rowid))`,
      "create index if not exists search_order on search (rowid)",
      "create index if not exists search_words on search using gin (words)",
    ]
  : [
      `create virtual table if not exists search using fts5(words, content='', contentless_delete=1, tokenize='ascii')`,
      "create virtual table if not exists search_terms using fts5vocab(search, instance)",
    ];

export async function createSearchIndex(db: Db): Promise<void> {
  for (const statement of CREATE_STATEMENTS) await executeStatement(db, sql.raw(statement));
}

/** The tokenizer for both engines. Scripts without spaces are split into characters, and are matched as phrases. */
function tokenizeText(text: string): string[] {
  const lowerText = text.toLowerCase();
  if (Buffer.byteLength(lowerText) === lowerText.length) return lowerText.match(/[a-z\d]{1,100}/g) ?? [];
  const normalizedText = lowerText
    .normalize("NFKD")
    .replace(/[\u0300-\u036f]/g, "")
    .normalize("NFC")
    .toLowerCase();
  return (
    normalizedText
      .replace(/[\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}\p{sc=Thai}\p{sc=Hangul}]/gu, " $& ")
      .match(/[\p{L}\p{N}\p{M}]{1,100}/gu) ?? []
  );
}

/** Distinguishes a stem from a word, so that a quoted phrase matches only what the text says. */
const STEM_PREFIX = "0qzw";
const UNUSED_TOKEN = "0qz";

/** Null unless `token` may be an English word. */
const computeStem = (token: string): string | null => (/^[a-z]+$/.test(token) ? stem(token) : null);

/** Empty for a word that is its own stem, which needs no second token. */
function buildStemToken(token: string): string {
  const wordStem = computeStem(token);
  return wordStem && wordStem !== token ? STEM_PREFIX + wordStem : "";
}

const MAX_CACHED_STEMS = 20_000;
const stemTokenCache = new Map<string, string>();

function buildStemTokens(tokens: string[]): string[] {
  if (stemTokenCache.size > MAX_CACHED_STEMS) stemTokenCache.clear();
  // Skips numbers, and the tokens of chunks and metadata, which start with a digit.
  return [...new Set(tokens.filter((token) => token >= "a"))]
    .map(
      // The key is a copy, because a substring would keep its whole source text in memory.
      (token) =>
        stemTokenCache.get(token) ?? stemTokenCache.getOrInsertComputed(structuredClone(token), buildStemToken),
    )
    .filter(Boolean);
}

type IndexKey = Pick<typeof answers.$inferSelect, "traceId" | "at">;

const [rowid, words] = [sql.placeholder("rowid"), sql.placeholder("words")];
// The driver binds a number as a float, which FTS5 refuses as a row id.
const id = sql`cast(${rowid} as bigint)`;
const insertRow = createPreparedQuery((db) => db.insert(search).values({ rowid: id, words }));
const deleteRow = createPreparedQuery((db) => db.delete(search).where(eq(search.rowid, id)));

const insertRows = createPreparedQuery((db) =>
  db
    .insert(search)
    .select(sql`select rowid, cast(words as tsvector), "traceId" from ${buildUnnest(getTableColumns(search))}`),
);
const deleteRows = createPreparedQuery((db) =>
  db.delete(search).where(and(isInList(search.rowid, "rowids"), isInList(search.traceId, "traceIds"))),
);

/** A tsvector has about this many positions. */
const MAX_INDEXED_WORDS = 16_000;

function formatIndexText(text: string): string {
  const textTokens = tokenizeText(text);
  const tokens = [...buildStemTokens(textTokens), ...textTokens];
  return (isPostgres ? tokens.slice(-MAX_INDEXED_WORDS).map((word, i) => `'${word}':${i + 1}`) : tokens).join(" ");
}

export async function indexWords(db: Db, entries: (IndexKey & { words: string })[]): Promise<void> {
  // In one run and in row id order. Otherwise FTS5 writes a segment per answer.
  const rows = entries
    .map(({ at, traceId, words }) => ({ rowid: at, traceId, words: formatIndexText(words) }))
    .sort((a, b) => a.rowid - b.rowid);
  if (!isPostgres) for (const row of rows) await insertRow(db).execute(row);
  else if (rows.length > 0) await insertRows(db).execute(toUnnestParameters(getTableColumns(search), rows));
}

export async function unindexWords(db: Db, rows: IndexKey[]): Promise<void> {
  if (!isPostgres) for (const { at } of rows) await deleteRow(db).execute({ rowid: at });
  else if (rows.length > 0)
    await deleteRows(db).execute({ rowids: rows.map((row) => row.at), traceIds: rows.map((row) => row.traceId) });
}

const terms = table("search_terms", { term: text().notNull() });
const selectTerm = createPreparedQuery((db) =>
  db
    .select()
    .from(terms)
    .where(gte(terms.term, sql.placeholder("from")))
    .limit(1),
);
const MAX_COMPLETIONS = 40;

/**
 * Selects the indexed words that start with `prefix`, or null if there are more than `MAX_COMPLETIONS`. An FTS5 prefix
 * query would read all postings of each word before its first result.
 */
async function selectCompletions(db: Db, prefix: string): Promise<string[] | null> {
  const matchingTerms: string[] = [];
  for (let from = prefix; matchingTerms.length <= MAX_COMPLETIONS; from = `${matchingTerms.at(-1)} `) {
    const [next] = await selectTerm(db).execute({ from });
    if (!next?.term.startsWith(prefix)) return matchingTerms;
    matchingTerms.push(next.term);
  }
  return null;
}

/** The engine's syntax for a run of adjacent `tokens`. They hold only letters and digits, so they need no escaping. */
function formatPhrase(tokens: string[], isPrefix = false): string {
  return isPostgres
    ? `'${tokens.join("' <-> '")}'${isPrefix ? ":*" : ""}`
    : `"${tokens.join(" ")}"${isPrefix ? "*" : ""}`;
}

/** SQL condition: the row of `search` has at least one phrase of each of `clauses`. */
function matchesClauses(clauses: string[][]): SQL {
  const [andOperator, orOperator] = isPostgres ? [" & ", " | "] : [" AND ", " OR "];
  const query = clauses.map((phrases) => `(${[...new Set(phrases)].join(orOperator)})`).join(andOperator);
  return isPostgres ? sql`${search}.words @@ cast(${query} as tsquery)` : sql`${search} match ${query}`;
}

const buildTokenClauses = (tokens: string[]): string[][] => tokens.map((token) => [formatPhrase([token])]);

/** SQL condition: the row of `search` has every one of `tokens`. */
export const matchesTokens = (tokens: string[]): SQL => matchesClauses(buildTokenClauses(tokens));

/** The phrases that complete the last word of `phrase`. */
async function expandPrefix(db: Db, phrase: string[]): Promise<string[]> {
  const completions = isPostgres ? null : await selectCompletions(db, phrase.at(-1)!);
  return completions?.map((word) => formatPhrase(phrase.with(-1, word))) ?? [formatPhrase(phrase, true)];
}

/**
 * SQL condition: the row of `search` has every word of `query`, and every one of `tokens`. A word outside quotes also
 * matches its other forms, and the last word may be a prefix.
 */
export async function matchesWords(db: Db, query: string, tokens: string[]): Promise<SQL> {
  const parts = (query.match(/"[^"]+"|[^\s"]+/g) ?? [])
    .map((part) => ({ phrase: tokenizeText(part), isQuoted: part.startsWith('"') }))
    .filter(({ phrase }) => phrase.length > 0);
  if (parts.length === 0) return matchesTokens([UNUSED_TOKEN]);
  const clauses = parts.map(({ phrase, isQuoted }) => {
    const wordStem = !isQuoted && phrase.length === 1 && computeStem(phrase[0]!);
    const forms = wordStem ? [[wordStem], [STEM_PREFIX + wordStem]] : [];
    return [phrase, ...forms].map((form) => formatPhrase(form));
  });
  if (/[\p{L}\p{N}]{3}$/u.test(query)) clauses.at(-1)!.push(...(await expandPrefix(db, parts.at(-1)!.phrase)));
  return matchesClauses([...buildTokenClauses(tokens), ...clauses]);
}

/** Joins `search` to `answers`. */
export const searchJoinCondition = and(
  eq(answers.at, search.rowid),
  isPostgres ? eq(answers.traceId, search.traceId) : undefined,
);
