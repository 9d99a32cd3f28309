import { hash } from "node:crypto";
import type { Passage } from "@/lib/assembly/answer";
import type { Attributes, AttributeValue } from "@/lib/ingest/otlp/span";
import { readContentBlocks } from "./content-blocks";
import { extractContentText, parseRole } from "./messages";
import {
  findFirstValue,
  isPlaceholder,
  isRecord,
  findNestedValue,
  toFiniteNumber,
  parseNestedValue,
  parseRecord,
  toNonBlankString,
} from "./values";

const TEXT_KEYS = [
  "pageContent",
  "page_content",
  "content",
  "text",
  "document",
  "chunk",
  "passage",
  "chunk_text",
  "body",
  "snippet",
  "excerpt",
  "chunkText",
  "passage_text",
  "raw_content",
];
const COMMON_ID_KEYS = ["id", "id_", "_id", "chunk_id", "chunkId", "node_id", "doc_id", "document_id"];
const ID_KEYS = [...COMMON_ID_KEYS, "x-amz-bedrock-kb-chunk-id"];
const SCORE_FIELDS = ["relevanceScore", "relevance_score", "rerank_score", "score", "_score", "similarity", "distance"];
const WRAPPER_KEYS = [
  "node",
  "document",
  "kwargs",
  "payload",
  "_source",
  "chunk",
  "doc",
  "properties",
  "entity",
  "fields",
];
const NON_METADATA_KEYS = new Set([
  ...TEXT_KEYS,
  ...COMMON_ID_KEYS,
  ...SCORE_FIELDS,
  ...WRAPPER_KEYS,
  "metadata",
  "meta",
  "type",
  "lc",
]);
const ORIGIN = ["location", "source", "title", "name", "file_id", "score"];
const MAX_DEPTH = 6;

const toText = (value: AttributeValue): string | undefined =>
  typeof value === "string" ? toNonBlankString(value) : undefined;

const computeTextId = (text: string): string => hash("sha1", text).slice(0, 8);

/** False if the pipeline recorded no id, so that `id` is a hash of the text. */
export function hasExplicitId({ id, text }: Passage): boolean {
  return id.length !== 8 || id !== computeTextId(text);
}

/** A row with a numeric score is a search hit, regardless of the name of its text column. */
const isSearchHit = (fields: Attributes): boolean =>
  SCORE_FIELDS.some((key) => typeof fields[key] === "number") && !("reason" in fields || "explanation" in fields);

function findLongestText(fields: Attributes): string | undefined {
  const texts = Object.values(fields).flatMap((value) =>
    typeof value === "string" && /\S\s+\S+\s/.test(value) && value.length >= 40 ? value : [],
  );
  return texts.sort((a, b) => b.length - a.length)[0];
}

/** Parses a database row given as a tuple: one text, with a score or an id in any order. */
function parseTupleRow(row: AttributeValue[]): Attributes | undefined {
  const [text, ...others] = row.filter((cell) => typeof cell === "string" && /\s\S+\s/.test(cell) && cell.length >= 40);
  const id = row.find((cell) => typeof cell === "string" && !/\s/.test(cell));
  const score = row.findLast((cell) => typeof cell === "number");
  if (!text || others.length || row.length > 8 || row.some(Array.isArray) || parseRole(id)) return undefined;
  return id === undefined && score === undefined ? undefined : { text, id: id ?? null, score: score ?? null };
}

/** Bedrock, Anthropic and OpenAI's vector stores wrap a document's text in content blocks, beside its origin. */
function readNestedText(fields: Attributes): string | undefined {
  const hasOrigin = ORIGIN.some((key) => key in fields) && !isMessage(fields);
  return (hasOrigin && extractContentText(fields.content)) || undefined;
}

const toLiteralText = (value: AttributeValue): string | undefined =>
  isPlaceholder(value) && value !== "__REDACTED__" ? (value as string) : toText(value);

/** The text of a document that has no usable value under `TEXT_KEYS`. */
function findProviderText(fields: Attributes): string | undefined {
  return readNestedText(fields) ?? (TEXT_KEYS.some((key) => isPlaceholder(fields[key])) ? "" : undefined);
}

/**
 * Reads one document in any common shape. It needs a text or an id. With `isCanonical`, provider-specific fields are
 * ignored and placeholders are kept, as the ids of imported rows require.
 */
export function parsePassage(item: AttributeValue | undefined, isCanonical = false): Passage | undefined {
  // A vector store's pair of document and score.
  if (Array.isArray(item))
    return parsePassage(isRecord(item[0]) ? { ...item[0], score: item[1] ?? null } : parseTupleRow(item), isCanonical);
  const value = typeof item === "string" ? (parseRecord(item) ?? { text: item }) : item;
  if (!isRecord(value)) return undefined;
  const fields = { ...value, ...findFirstValue(value, WRAPPER_KEYS, (inner) => (isRecord(inner) ? inner : undefined)) };
  const rawMetadata = parseRecord(fields.metadata) ?? parseRecord(fields.meta) ?? {};
  const readText = isCanonical ? toLiteralText : toText;
  const text =
    findFirstValue(fields, TEXT_KEYS, readText) ??
    findFirstValue(rawMetadata, TEXT_KEYS, readText) ??
    (isCanonical ? undefined : findProviderText(fields)) ??
    (isSearchHit(fields) ? findLongestText(fields) : undefined);
  const idKeys = isCanonical ? COMMON_ID_KEYS : ID_KEYS;
  const id = findFirstValue(fields, idKeys, toNonBlankString) ?? findFirstValue(rawMetadata, idKeys, toNonBlankString);
  if (text === undefined && id === undefined) return undefined;
  const uri = isCanonical ? undefined : findNestedValue(fields.location, ["uri", "url"], toNonBlankString, 2);
  const metadata: Attributes = uri === undefined ? {} : { uri };
  for (const key in fields)
    if (!NON_METADATA_KEYS.has(key) && fields[key] !== text && typeof fields[key] !== "object")
      metadata[key] = fields[key] ?? null;
  for (const key in rawMetadata) if (rawMetadata[key] !== text) metadata[key] = rawMetadata[key] ?? null;
  return {
    id: id ?? computeTextId(text ?? ""),
    text: text ?? "",
    score:
      findFirstValue(fields, SCORE_FIELDS, toFiniteNumber) ??
      findFirstValue(rawMetadata, SCORE_FIELDS, toFiniteNumber) ??
      null,
    metadata,
  };
}

/** Reads a value that is known to be a list of documents. An empty list is an empty retrieval. */
export function parsePassages(value: AttributeValue | undefined): Passage[] | undefined {
  const list = parseNestedValue(value);
  if (!Array.isArray(list)) return undefined;
  const passages = list.flatMap((item) => parsePassage(item) ?? []);
  return passages.length || !list.length ? passages : undefined;
}

function isMessage(item: AttributeValue | undefined): boolean {
  if (!isRecord(item)) return false;
  const type = Array.isArray(item.id) ? item.id.at(-1) : item.type;
  return (
    "role" in item ||
    "speaker" in item ||
    "sender" in item ||
    (typeof type === "string" && /^(?:human|ai|system|tool|text|reasoning)$|Message|_text$/.test(type))
  );
}

/** Matches the `repr` of a library's object, which is not a passage. */
const OBJECT_REPR = /^<?\w+\(\w+=/;
const NON_PASSAGE_KEY = /history|messages|memory|examples|queries|questions|generations|choices|tools|claims/i;
const PASSAGE_KEY =
  /(?:^|_|retrieved|relevant|filtered|graded)(?:contexts?|documents|docs|chunks|passages|sources|snippets|excerpts|evidence)$/i;

/** Scores a list by whether it has ids and scores. A result may contain the same passages twice, once with them. */
const scoreDetail = ([first]: Passage[]): number =>
  first ? Number(hasExplicitId(first)) + Number(first.score !== null) : 0;

/** Parses a Chroma query result, which has a list for each field with a nested list for each query. */
function parseChromaResult({ ids, documents, metadatas, distances }: Attributes): Passage[] | undefined {
  const flattenColumn = (lists: AttributeValue | undefined): AttributeValue[] =>
    Array.isArray(lists) ? lists.flat() : [];
  const [texts, idList, metadataList, scores] = [
    flattenColumn(documents),
    flattenColumn(ids),
    flattenColumn(metadatas),
    flattenColumn(distances),
  ];
  if (!idList.length || idList.length !== texts.length || typeof texts[0] !== "string") return undefined;
  return parsePassages(
    texts.map((text, i) => ({
      text,
      id: idList[i] ?? null,
      metadata: metadataList[i] ?? null,
      score: scores[i] ?? null,
    })),
  );
}

/** Finds a list of documents with text inside arbitrary JSON. */
export function findPassages(input: AttributeValue | undefined, depth = 0): Passage[] | undefined {
  const value = parseNestedValue(input);
  if (typeof value !== "object" || value === null || depth > MAX_DEPTH) return undefined;
  if (isRecord(value) && isMessage(value)) {
    // A tool may return its documents inside the message that the model will get.
    const fields = [value.kwargs, value.data].find(isRecord) ?? value;
    return depth === 0 ? (findPassages(fields.artifact, 1) ?? findPassages(fields.content, 1)) : undefined;
  }
  if (Array.isArray(value)) {
    if (typeof value[0] === "number") return undefined;
    // A tool may return JSON as the text of content blocks: one list, or one document in each block.
    const blocks = readContentBlocks(value)?.filter((block) => typeof block === "object");
    if (blocks?.length) {
      const found = blocks.flatMap((block) => findPassages(block, depth + 1) ?? parsePassage(block) ?? []);
      return found.some(({ text }) => text) ? found : undefined;
    }
    const isPair =
      Array.isArray(value[0]) && (typeof value[0][1] === "number" || parseTupleRow(value[0]) !== undefined);
    if (Array.isArray(value[0]) && Array.isArray(value[1]) && !isPair) {
      const merged = value.flatMap((list) => findPassages(list, depth + 1) ?? []);
      return merged.length ? [...new Map(merged.map((passage) => [passage.text, passage])).values()] : undefined;
    }
    const passages =
      (isPair || isRecord(parseNestedValue(value[0]))) && !isMessage(parseNestedValue(value[0]))
        ? parsePassages(value)
        : undefined;
    if (passages?.some((passage) => passage.text)) return passages;
  }
  let best = isRecord(value) ? parseChromaResult(value) : undefined;
  for (const [key, inner] of Object.entries(value)) {
    const found = NON_PASSAGE_KEY.test(key) ? undefined : findPassages(inner, depth + 1);
    if (!found) continue;
    // A graph's state can have the retrieved list and, under a later key, the subset that remains after filtering.
    const isFilteredSubset =
      best &&
      found.length < best.length &&
      !/cit|source|reject|drop|irrelevant/i.test(key) &&
      found.every(({ text }) => best?.some((other) => other.text === text));
    if (!best || isFilteredSubset || (found[0]?.text === best[0]?.text && scoreDetail(found) > scoreDetail(best)))
      best = found;
  }
  return best;
}

/** Finds a list of plain strings: `value` itself, or a list under a key that matches `PASSAGE_KEY`. */
export function findTextPassages(value: AttributeValue | undefined, depth = 0): Passage[] | undefined {
  if (
    Array.isArray(value) &&
    value.length &&
    value.every((item) => typeof item === "string" && /[\s\u2e80-\uffff]/.test(item) && !OBJECT_REPR.test(item))
  )
    return depth ? undefined : parsePassages(value);
  if (typeof value !== "object" || value === null || depth > 2) return undefined;
  for (const [key, inner] of Object.entries(value)) {
    // Positional arguments are recorded as a list, with no keys.
    const isPassageKey = PASSAGE_KEY.test(key) || (depth < 2 && Array.isArray(value));
    const found = NON_PASSAGE_KEY.test(key)
      ? undefined
      : findTextPassages(inner, isPassageKey && Array.isArray(inner) ? 0 : depth + 1);
    if (found) return found;
  }
  return undefined;
}

/** Reads what a retriever or reranker returned: a list, perhaps under a key. */
export function parseRetrieverOutput(output: AttributeValue | undefined): Passage[] | undefined {
  const lists = isRecord(output) ? Object.values(output).filter(Array.isArray) : [];
  const passages = findPassages(output) ?? parsePassages(lists.length === 1 ? lists[0] : output);
  return passages?.some(({ text }) => OBJECT_REPR.test(text)) ? undefined : passages;
}

export const RANK_KEYS = ["index", "originalIndex", "corpus_id"];

/** Resolves a rerank service's response, whose items have only a score and an index into `candidates`. */
export function applyRanking(
  ranking: AttributeValue | undefined,
  candidates: Passage[] | undefined,
): Passage[] | undefined {
  const list = isRecord(ranking) ? Object.values(ranking).find(Array.isArray) : parseNestedValue(ranking);
  if (!candidates || !Array.isArray(list)) return undefined;
  const ranked = list.flatMap((item) => {
    const fields = parseRecord(item) ?? {};
    const passage = candidates[findFirstValue(fields, RANK_KEYS, toFiniteNumber) ?? -1];
    const score = findFirstValue(fields, SCORE_FIELDS, toFiniteNumber);
    return passage && score !== undefined && !TEXT_KEYS.some((key) => typeof fields[key] === "string")
      ? { ...passage, score }
      : [];
  });
  return ranked.length === list.length ? ranked : undefined;
}
