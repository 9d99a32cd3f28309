import * as z from "zod";
import type { Passage } from "@/lib/assembly/answer";
import { extractContentText, parseRole } from "@/lib/assembly/conventions/messages";
import { parsePassage } from "@/lib/assembly/conventions/passages";
import { isRecord, parseRecord } from "@/lib/assembly/conventions/values";
import type { Attributes, AttributeValue } from "@/lib/ingest/otlp/span";
import { getErrorMessage } from "@/lib/shared/text/error-message";
import { describeIssue } from "@/lib/shared/text/describe-issue";
import { caseFields } from "./case-fields";
import { parseCellValue } from "./cells";
import { getColumnMapping, isCommentColumn, findFieldKey, type ColumnMapping, type RowField } from "./columns";
import { describeCellError } from "./describe-cell-error";
import { DERIVED_COLUMNS, isExportedRecord } from "./export-format";
import { rowReviewSchema } from "./row-review";
import { type DateFormats, parseTime } from "./parse-time";

const scalarSchema = z.union([z.string(), z.number(), z.boolean()], "must be a string or a number").transform(String);
const textSchema = scalarSchema.transform((value) => (value.trim() ? value : null)).nullish();
const labelSchema = scalarSchema.transform((value) => value.trim() || null).nullish();
const idListSchema = z.array(scalarSchema).nullish();
const jsonSchema = z.custom<AttributeValue>();

const createChunksSchema = (isCanonical: boolean): z.ZodType<Passage[] | null | undefined> =>
  z
    .array(
      jsonSchema
        // A string is wrapped in an object, so that a chunk whose text is JSON is not parsed.
        .transform((item) => parsePassage(typeof item === "string" ? { text: item } : item, isCanonical))
        .pipe(z.custom<Passage>(Boolean, "must be a string, or an object with a `text` or an `id`")),
    )
    .nullish();

const getTurnRole = (turn: AttributeValue | undefined): string | undefined =>
  isRecord(turn) ? parseRole(turn.role ?? turn.type) : undefined;
const getTurnText = (turn: AttributeValue | undefined): string =>
  isRecord(turn) ? extractContentText(turn.text ?? turn.content) : "";
const turnSchema = jsonSchema
  .transform((item) => ({ role: getTurnRole(item), text: getTurnText(item) }))
  .pipe(z.object({ role: z.string('must be "user" or "assistant"'), text: z.string() }));

export function parseRating(value: unknown): "up" | "down" | undefined {
  const word = String(value).normalize("NFKC").trim().replace(/\.$/, "");
  if (/^(?:thumbs?.?)?(?:up|positive|good|like|yes|true|\+?1(?:\.0)?|👍.{0,2})$/iu.test(word)) return "up";
  if (/^(?:thumbs?.?)?(?:down|negative|bad|dislike|no|false|(?:0|-1)(?:\.0)?|👎.{0,2})$/iu.test(word)) return "down";
  return undefined;
}
const ratingSchema = jsonSchema.transform(parseRating).pipe(z.enum(["up", "down"], 'must be "up" or "down"'));
const voteSchema = z.preprocess(
  (value) => {
    if (typeof value === "object") return value;
    return parseRating(value) || !Number.isNaN(Number(value)) ? { rating: value } : { comment: value };
  },
  z.object({ rating: ratingSchema.nullish(), comment: textSchema, userId: labelSchema }),
);

const rowSchema = z.object({
  id: labelSchema,
  question: z.string(),
  answer: textSchema,
  chunks: createChunksSchema(false),
  chunkIds: idListSchema,
  history: z.array(turnSchema, "must be an array of {role, text}").nullish(),
  system: textSchema,
  reference: textSchema,
  goldChunkIds: idListSchema,
  goldChunks: createChunksSchema(false),
  expectedRoute: labelSchema,
  ...caseFields,
  caseId: labelSchema,
  release: labelSchema,
  environment: labelSchema,
  route: labelSchema,
  promptVersion: labelSchema,
  model: labelSchema,
  userId: labelSchema,
  sessionId: labelSchema,
  feedback: z.preprocess((value) => [value ?? []].flat(), z.array(voteSchema)).default([]),
  review: rowReviewSchema.nullish(),
  time: z.number().nullish(),
});

const canonicalRowSchema = rowSchema.extend({ chunks: createChunksSchema(true), goldChunks: createChunksSchema(true) });

/** One question with its chunks and answer, from a file. Unknown keys are in `metadata`. */
export type ImportRow = Omit<z.infer<typeof rowSchema>, "chunkIds"> & {
  metadata: Attributes;
  /** The JSON of an export's `traceEvidence` column. */
  traceEvidence?: string;
};

type FieldValues = Partial<Record<RowField, AttributeValue>>;

/** RAGAS has separate lists for the chunks' texts and their ids. */
function attachChunkIds(list: AttributeValue | undefined, chunkIds: AttributeValue | undefined): AttributeValue {
  if (!Array.isArray(list)) return null;
  const hasMatchingIds = Array.isArray(chunkIds) && chunkIds.length === list.length;
  return list.flatMap((item, i): AttributeValue[] => {
    if (item === null || (typeof item === "string" && !item.trim())) return [];
    return [hasMatchingIds && typeof item === "string" ? { id: chunkIds[i] ?? null, text: item } : item];
  });
}

/** In RAGAS's multi-turn samples the input is the whole conversation. */
function extractLastExchange(turns: AttributeValue[]): FieldValues {
  const questionIndex = turns.findLastIndex((item) => getTurnRole(item) === "user");
  const reply = turns.slice(questionIndex).findLast((item) => getTurnRole(item) === "assistant");
  return {
    history: turns.slice(0, questionIndex),
    question: getTurnText(turns[questionIndex]),
    answer: getTurnText(reply),
  };
}

function partitionRecord(
  record: Attributes,
  { fields: names, hasNumberedChunks, isCanonical }: ColumnMapping,
): { known: FieldValues; metadata: Attributes } {
  const keys = Object.keys(record);
  const known: FieldValues = {};
  const metadata: Attributes = {};
  for (const key of keys) {
    const value = record[key] ?? null;
    const field = names.get(key);
    if (value === null) continue;
    try {
      if (!field) Object.assign(metadata, (key === "metadata" && parseRecord(value)) || { [key]: value });
      else if (field === "chunks" && hasNumberedChunks)
        known.chunks = [...((known.chunks ?? []) as AttributeValue[]), value];
      else known[field] = parseCellValue(value, field, key, isCanonical);
    } catch (error) {
      throw new Error(describeIssue({ path: [key.trim()], message: getErrorMessage(error) }));
    }
  }
  // A free-text column may also be named "review".
  if (known.review && !(isRecord(known.review) && "cause" in known.review)) {
    metadata.review = known.review;
    delete known.review;
  }
  return { known, metadata };
}

/** Moves a comment column from `metadata` into the row's vote. In a row with no vote, the column remains metadata. */
function attachVoteComment(known: FieldValues, metadata: Attributes): void {
  if (!parseRating(known.feedback) || typeof known.feedback === "object") return;
  const key = Object.keys(metadata).find(isCommentColumn);
  if (!key || typeof metadata[key] !== "string") return;
  known.feedback = { rating: known.feedback ?? null, comment: metadata[key] };
  delete metadata[key];
}

/** Throws an error that names the invalid column. */
export function parseRow(value: unknown, dateFormats?: DateFormats, mappedColumns?: ColumnMapping): ImportRow {
  if (!isRecord(value as AttributeValue)) throw new Error("Expected an object");
  const columns = mappedColumns ?? getColumnMapping(Object.keys(value as Attributes));
  const { known, metadata } = partitionRecord(value as Attributes, columns);
  const getColumnName = (field: RowField): string => (findFieldKey(columns, field) ?? field).trim();
  if (Array.isArray(known.question))
    Object.assign(known, extractLastExchange(known.question), known.answer ? { answer: known.answer } : {});
  // An agent's response in Azure AI evaluation is a list of messages.
  if (Array.isArray(known.answer) && known.answer.some(getTurnRole))
    known.answer = getTurnText(known.answer.findLast((item) => getTurnRole(item) === "assistant"));
  if (typeof known.question === "number") known.question = String(known.question);
  const evidence = isExportedRecord(metadata) && metadata.traceEvidence;
  if (evidence) delete metadata.traceEvidence;
  if (isExportedRecord(metadata)) {
    for (const key of DERIVED_COLUMNS) delete metadata[key];
    // A trace may lack its question.
    known.question ??= "";
  } else if (typeof known.question === "string" && !known.question.trim())
    throw new Error(describeIssue({ path: [getColumnName("question")], message: "must not be empty" }));

  attachVoteComment(known, metadata);
  const idOnlyChunks = Array.isArray(known.chunkIds) ? known.chunkIds.map((id) => ({ id })) : null;
  known.chunks = attachChunkIds(known.chunks ?? idOnlyChunks, known.chunkIds);
  known.goldChunks = attachChunkIds(known.goldChunks, known.goldChunkIds);
  try {
    if (typeof known.time === "string" || typeof known.time === "number")
      known.time = parseTime(known.time, dateFormats);
  } catch (error) {
    throw new Error(describeIssue({ path: [getColumnName("time")], message: getErrorMessage(error) }));
  }
  const { data, error } = (columns.isCanonical ? canonicalRowSchema : rowSchema).safeParse(known);
  if (error) {
    const messages = error.issues.map((issue) => {
      const field = issue.path[0] as RowField;
      return describeCellError(issue, getColumnName(field), known[field]);
    });
    throw new Error(messages.join("; "));
  }
  const { chunkIds: _, ...row } = data;
  if (!evidence) return { ...row, metadata };
  return { ...row, metadata, traceEvidence: typeof evidence === "string" ? evidence : JSON.stringify(evidence) };
}
