import { LRUCache } from "lru-cache";

/** Each field of a row, with its aliases in RAGAS, DeepEval and spreadsheets. An earlier alias takes precedence. */
const FIELD_ALIASES = {
  id: [],
  question: ["user_input", "input", "query", "questions", "user_question", "user_query"],
  answer: ["response", "actual_output", "generated_answer", "output"],
  chunks: ["retrieved_contexts", "retrieval_context", "contexts", "retrieved_context", "retrieved_chunks", "context"],
  chunkIds: ["retrieved_context_ids"],
  history: ["chat_history"],
  system: ["system_prompt"],
  reference: ["ground_truth", "expected_output", "ground_truths", "reference_answer", "expected_answer"],
  goldChunks: ["reference_contexts"],
  goldChunkIds: ["reference_context_ids"],
  expectedRoute: [],
  expectedTools: [],
  toolsCalled: [],
  mustInclude: ["must_contain"],
  mustNotInclude: ["must_not_contain"],
  mustFollow: [],
  badAnswers: [],
  expectRefusal: ["expected_refusal"],
  mustPass: [],
  modelWritten: [],
  caseId: [],
  release: [],
  environment: [],
  route: [],
  promptVersion: [],
  model: [],
  userId: [],
  sessionId: [],
  feedback: [],
  review: [],
  time: [],
} satisfies Record<string, string[]>;
export type RowField = keyof typeof FIELD_ALIASES;
export const ROW_FIELDS = Object.keys(FIELD_ALIASES) as RowField[];

export const QUESTION_NAMES = "question, user_input or input";

export const normalizeColumnName = (key: string): string => key.toLowerCase().replace(/[\s\p{Cf}_:*-]/gu, "");

/** Azure AI evaluation and LangSmith experiments prefix each column with its origin. */
const ORIGIN_PREFIXES = ["outputs.", "inputs."];

export const hasOriginPrefix = (key: string): boolean =>
  key.includes(".") && ORIGIN_PREFIXES.some((prefix) => normalizeColumnName(key).startsWith(prefix));

const FIELDS_BY_ALIAS = new Map(
  Object.entries<string[]>(FIELD_ALIASES).flatMap(([field, aliases]) =>
    ["", ...ORIGIN_PREFIXES]
      .flatMap((prefix) => [field, ...aliases].map((name) => prefix + name))
      .map((name, rank) => [normalizeColumnName(name), { field: field as RowField, rank }] as const),
  ),
);
/** A spreadsheet may have one column for each chunk. */
const NUMBERED_CHUNK = /^(?:chunk|context|passage)\d+$/;

export function findColumnField(key: string): RowField | undefined {
  return FIELDS_BY_ALIAS.get(normalizeColumnName(key))?.field;
}

/** In a row with a vote, such a column contains the user's comment. */
export const isCommentColumn = (key: string): boolean => /^(?:user|feedback)?comments?$/.test(normalizeColumnName(key));

export interface ColumnMapping {
  /** The field that each key maps to. Other keys are metadata. */
  fields: Map<string, RowField>;
  /** Whether each chunk has its own numbered key. */
  hasNumberedChunks: boolean;
  /** The keys whose field is only a proposal. */
  proposed?: Set<string>;
  /** If true, the row is parsed for `parseCanonicalRow`. */
  isCanonical?: boolean;
}

function mapColumns(keys: string[]): ColumnMapping {
  const getAliasRank = (key: string): number =>
    Object.hasOwn(FIELD_ALIASES, key) ? -1 : (FIELDS_BY_ALIAS.get(normalizeColumnName(key))?.rank ?? 0);
  const keysByField = new Map<RowField, string>();
  for (const key of keys.toSorted((a, b) => getAliasRank(a) - getAliasRank(b))) {
    let field = findColumnField(key);
    // If `retrieval_context` is present, DeepEval's `context` contains the gold chunks.
    if (
      normalizeColumnName(key) === "context" &&
      normalizeColumnName(keysByField.get("chunks") ?? "") === "retrievalcontext"
    )
      field = "goldChunks";
    if (field && !keysByField.has(field)) keysByField.set(field, key);
  }
  const numberedKeys = keysByField.has("chunks")
    ? []
    : keys.filter((key) => NUMBERED_CHUNK.test(normalizeColumnName(key)));
  const fields = new Map([...keysByField].map(([field, key]) => [key, field]));
  for (const key of numberedKeys) fields.set(key, "chunks");
  return { fields, hasNumberedChunks: numberedKeys.length > 0 };
}

const mappingCache = new LRUCache<string, ColumnMapping>({
  max: 100,
  memoMethod: (keys) => mapColumns(keys.split("\0")),
});

/** Cached, because the rows of a file usually have the same keys. */
export function getColumnMapping(keys: string[]): ColumnMapping {
  return mappingCache.memo(keys.join("\0"));
}

/** The key that fills `field`. */
export function findFieldKey({ fields }: ColumnMapping, field: RowField): string | undefined {
  return fields.keys().find((key) => fields.get(key) === field);
}
