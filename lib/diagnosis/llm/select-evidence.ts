import { splitSentences } from "@/lib/diagnosis/text/sentences";
import type { JsonRequest } from "@/lib/shared/outbound/request-llm-json";
import type { Range } from "@/lib/shared/text/range";
import { formatTurns, type LlmInput, type LlmSource } from "./llm-input";
import { SELECTION_TASK, selectionReplySchema } from "./llm-prompts";

export type RequestJson = <Reply>(request: JsonRequest<Reply>) => Promise<Reply>;

export interface SelectedEvidence {
  /** The sources for the diagnosis request: whole, or the passages that the LLM selected. */
  sources: LlmSource[];
  /** The ids of the sources of which the LLM has read nothing. */
  unreadIds: number[];
  hasUnreadEvidence: boolean;
}

interface SourcePassage extends Range {
  source: LlmSource;
  /** Its length in a request, with the source's metadata. */
  size: number;
}

export const MAX_PASSAGE_LENGTH = 1000;
/** Bounds the requests for one answer. */
const MAX_PART_COUNT = 32;

export function measureSources(sources: LlmSource[]): number {
  return JSON.stringify(sources).length;
}

/** Splits at the last sentence boundary that fits, or else at `MAX_PASSAGE_LENGTH`. */
function splitPassages(source: LlmSource): SourcePassage[] {
  const { text } = source;
  const passages: SourcePassage[] = [];
  for (let start = 0; start < text.length;) {
    const window = text.slice(start, start + MAX_PASSAGE_LENGTH);
    const boundary = start + window.length < text.length ? splitSentences(window).at(-1)?.start : undefined;
    const end = start + (boundary && boundary > MAX_PASSAGE_LENGTH / 4 ? boundary : window.length);
    passages.push({ source, start, end, size: measureSources([{ ...source, text: text.slice(start, end) }]) });
    start = end;
  }
  return passages;
}

function splitParts(passages: SourcePassage[], maxSize: number): SourcePassage[][] {
  const parts: SourcePassage[][] = [];
  let size = Infinity;
  for (const passage of passages) {
    if (size + passage.size > maxSize) {
      parts.push([]);
      size = 0;
    }
    parts.at(-1)!.push(passage);
    size += passage.size;
  }
  return parts;
}

async function requestSelection(
  requestJson: RequestJson,
  input: LlmInput,
  part: SourcePassage[],
): Promise<SourcePassage[]> {
  const passages = part.map(({ source, start, end }, index) => ({
    ...source,
    id: index + 1,
    text: source.text.slice(start, end).toWellFormed(),
  }));
  const data = { conversation: formatTurns(input), answer: input.answer.trim(), passages };
  const reply = await requestJson({ task: SELECTION_TASK, data, schema: selectionReplySchema });
  return [...new Set(reply.passages)].flatMap((id) => part[id - 1] ?? []);
}

function joinPassages(source: LlmSource, passages: SourcePassage[]): LlmSource {
  const texts = passages.map(
    ({ start, end }, index) => (start > (passages[index - 1]?.end ?? 0) ? " […] " : "") + source.text.slice(start, end),
  );
  return { ...source, text: texts.join("").toWellFormed() };
}

/** If the sources are larger than `maxSize`, the LLM reads them in parts and selects the passages that matter. */
export async function selectEvidence(
  requestJson: RequestJson,
  input: LlmInput,
  maxSize: number,
): Promise<SelectedEvidence> {
  if (measureSources(input.sources) <= maxSize)
    return { sources: input.sources, unreadIds: [], hasUnreadEvidence: false };
  const passages = input.sources.flatMap(splitPassages);
  const parts = splitParts(passages, maxSize);
  const readParts = parts.slice(0, MAX_PART_COUNT);
  const selections: { passage: SourcePassage; rank: number }[] = [];
  for (const part of readParts)
    selections.push(...(await requestSelection(requestJson, input, part)).map((passage, rank) => ({ passage, rank })));

  const ranked = selections.sort((a, b) => a.rank - b.rank).map(({ passage }) => passage);
  const included = new Set(splitParts(ranked, maxSize)[0]);
  const passagesBySource = Map.groupBy(
    passages.filter((passage) => included.has(passage)),
    ({ source }) => source,
  );
  const readSources = new Set(readParts.flat().map(({ source }) => source));
  return {
    sources: Array.from(passagesBySource, ([source, group]) => joinPassages(source, group)),
    unreadIds: input.sources.filter((source) => !readSources.has(source)).map(({ id }) => id),
    hasUnreadEvidence: readParts.length < parts.length || included.size < ranked.length,
  };
}
