import type { Passage } from "@/lib/assembly/answer";
import type { Attributes, AttributeValue } from "@/lib/ingest/otlp/span";
import { extractContentText } from "./messages";
import { parsePassage } from "./passages";
import { findFirstValue, isRecord, parseNestedValue, parseRecord } from "./values";

/** A list of documents in a provider's request or response. */
export interface ProviderPassages {
  passages: Passage[];
  /** True when the model read a document whose text the payload lacks, such as a PDF or a web page. */
  lacksText: boolean;
  /** True when the provider reports only the documents that the reply cites, and the model may have read more. */
  isCitedOnly: boolean;
}

const MAX_DEPTH = 12;
/** Fields that describe tools or schemas, and so may use the same type names. */
const SKIPPED_FIELDS = new Set(["tools", "toolConfig", "properties", "embedding"]);
const GROUNDING_SOURCES = ["retrieved_context", "retrievedContext", "maps", "web"];

function readDocuments(documents: (AttributeValue | undefined)[], isCitedOnly = false): ProviderPassages {
  const passages = documents
    .map((document) => parsePassage(document))
    .filter((passage): passage is Passage => Boolean(passage?.text));
  return { passages, lacksText: passages.length < documents.length, isCitedOnly };
}

function readGroundingChunk(chunk: AttributeValue): AttributeValue | undefined {
  const source = isRecord(chunk) ? findFirstValue(chunk, GROUNDING_SOURCES, parseRecord) : undefined;
  return source && { ...source, text: source.text ?? parseRecord(source.rag_chunk ?? source.ragChunk)?.text ?? null };
}

/** An Anthropic or Converse document block, whose text is in `source`. */
function readDocumentBlock({ source, type: _type, ...fields }: Attributes): Attributes {
  const { type, data, text, content } = parseRecord(source) ?? {};
  return { ...fields, text: extractContentText(type === "text" ? data : (text ?? content)) };
}

/** Azure's `chunk_id` is an index within one file, so it does not identify a chunk. */
function readAzureCitation(citation: AttributeValue): AttributeValue {
  if (!isRecord(citation)) return citation;
  const { chunk_id: _snakeCaseIndex, chunkId: _camelCaseIndex, ...fields } = citation;
  return fields;
}

/** The documents that `node` itself lists, if it has one of the providers' shapes. */
function readNode(node: Attributes): ProviderPassages | undefined {
  const { type } = node;
  // OpenAI omits `results` unless the request has `include: ["file_search_call.results"]`.
  if (type === "file_search_call") return readDocuments(Array.isArray(node.results) ? node.results : [undefined]);
  if (isRecord(node.file_search) && Array.isArray(node.file_search.results))
    return readDocuments(node.file_search.results);
  if (type === "web_search_call" || type === "web_search_result") return readDocuments([undefined]);

  if (type === "search_result") return readDocuments([node]);
  if (isRecord(node.searchResult)) return readDocuments([node.searchResult]);
  const block = type === "document" && isRecord(node.source) ? node : node.document;
  if (isRecord(block) && isRecord(block.source)) return readDocuments([readDocumentBlock(block)]);

  const azureCitations = isRecord(node.context) ? node.context.citations : undefined;
  if (Array.isArray(azureCitations)) return readDocuments(azureCitations.map(readAzureCitation));

  const groundingChunks = node.grounding_chunks ?? node.groundingChunks;
  if (Array.isArray(groundingChunks) && groundingChunks.length > 0)
    return readDocuments(groundingChunks.map(readGroundingChunk), true);
  const references = node.retrievedReferences ?? node.retrieved_references;
  return Array.isArray(references) && references.length > 0 ? readDocuments(references, true) : undefined;
}

/** Finds the documents in a provider's `payload`, at any depth, because each instrumentation wraps it differently. */
export function findProviderPassages(payload: AttributeValue | undefined, depth = 0): ProviderPassages[] {
  const node = parseNestedValue(payload);
  if (typeof node !== "object" || node === null || depth > MAX_DEPTH) return [];
  if (Array.isArray(node)) return node.flatMap((item) => findProviderPassages(item, depth + 1));
  const found = readNode(node);
  if (found) return [found];
  return Object.keys(node).flatMap((key) =>
    SKIPPED_FIELDS.has(key) ? [] : findProviderPassages(node[key], depth + 1),
  );
}
