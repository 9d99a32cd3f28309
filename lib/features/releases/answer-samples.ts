import { setImmediate } from "node:timers/promises";
import { LRUCache } from "lru-cache";
import type { Db } from "@/db/db";
import type { SampledAnswerRow } from "@/db/release-samples";
import type { Answer, Passage } from "@/lib/assembly/answer";
import { formatDocumentName, getDocumentId } from "@/lib/assembly/chunk-keys";
import { removePassages } from "@/lib/assembly/extraction/match-prompt";
import { getPassageTitle } from "@/lib/assembly/passage-title";
import { getEdition, isLaterEdition } from "@/lib/diagnosis/edition";
import { splitSentences } from "@/lib/diagnosis/text/sentences";
import type { Span } from "@/lib/ingest/otlp/span";
import { loadAnswer } from "@/lib/pipeline/load-answer";
import { truncateLine } from "@/lib/shared/text/clean-text";
import { truncateText } from "@/lib/shared/text/truncate";
import { DAY_MS } from "./days";

export interface DocumentName {
  key: string;
  name: string;
}

/** The fields of an answer that a release comparison needs. */
export interface AnswerSample extends Pick<Answer, "durationMs" | "stages"> {
  text: string;
  /** The prompt's sentences, less the question and the chunks. */
  prompt: string[];
  /** Labels and span attributes that may be settings. */
  settings: Record<string, string>;
  /** In the order of the answer's chunks. `age` is in days. */
  chunks: (DocumentName & { length: number; age: number | null })[];
  dropped: DocumentName[];
  /** Whether the top chunk has a later edition among those retrieved. */
  isOutdated: boolean;
  isFollowUp: boolean;
  isCutOff: boolean;
  hasFailedStep: boolean;
}

const SETTING_KEY_PATTERN =
  /top_?[kn]$|temperature$|invocation_parameters$|(?:embedding|rerank).*model|(?:index|collection)[._]name$/i;
const MAX_LENGTHS = { text: 1200, setting: 200, sentence: 1000, sentences: 400 };

function describeDocument(passage: Passage): DocumentName {
  return { key: getDocumentId(passage), name: formatDocumentName(passage) };
}

function extractPromptSentences({ instructions, prompt, question, chunks, dropped }: Answer): string[] {
  const passages = [...chunks, ...dropped];
  const userMessage = removePassages(prompt.findLast(({ role }) => role === "user")?.text ?? "", passages);
  const headings = passages.flatMap((passage) => [getDocumentId(passage), getPassageTitle(passage) ?? ""]);
  // A line that is mostly a chunk's name is its heading.
  const isHeading = (line: string): boolean =>
    headings.reduce((rest, heading) => rest.replace(heading, ""), line).length < line.length / 2;
  return `${instructions ?? ""}\n${question ? userMessage.replace(question, "") : userMessage}`
    .split("\n", 10 * MAX_LENGTHS.sentences)
    .filter((line) => !isHeading(line))
    .flatMap((line) => splitSentences(line).map(({ start, end }) => line.slice(start, end)))
    .flatMap((sentence) => (/\p{L}/u.test(sentence) ? truncateLine(sentence, MAX_LENGTHS.sentence) : []))
    .slice(0, MAX_LENGTHS.sentences);
}

function isOutdated({ chunks, dropped }: Answer): boolean {
  const [top, ...others] = chunks.length ? [...chunks, ...dropped].map(getEdition) : [];
  return others.some((other) => other.name && other.name === top?.name && isLaterEdition(other, top));
}

export function toAnswerSample(answer: Answer, spans: Span[]): AnswerSample {
  const attributes = spans.flatMap((span) =>
    Object.entries(span.attributes).filter(([key]) => SETTING_KEY_PATTERN.test(key)),
  );
  const getAgeDays = (passage: Passage): number | null => {
    const [year, month = 7, day = 1] = getEdition(passage).date ?? [];
    return year ? (answer.startedAt / 1000 - Date.UTC(year, month - 1, day)) / DAY_MS : null;
  };
  return {
    durationMs: answer.durationMs,
    stages: answer.stages,
    text: truncateText(answer.answer ?? "", MAX_LENGTHS.text),
    prompt: extractPromptSentences(answer),
    settings: Object.fromEntries(
      [...Object.entries(answer.metadata), ...attributes].map(([key, value]) => [
        key,
        truncateLine(typeof value === "object" ? JSON.stringify(value) : String(value), MAX_LENGTHS.setting),
      ]),
    ),
    chunks: answer.chunks.map((chunk) => ({
      ...describeDocument(chunk),
      length: chunk.text.length,
      age: getAgeDays(chunk),
    })),
    dropped: answer.dropped.map(describeDocument),
    isOutdated: isOutdated(answer),
    isFollowUp: answer.history.length > 0,
    isCutOff: answer.finishReason === "length",
    hasFailedStep: answer.error !== null,
  };
}

// Kept as JSON, since a slice of a string would hold its whole trace in memory.
const cache = new LRUCache<string, string>({ maxSize: 16_000_000, sizeCalculation: (json) => json.length });

/** Cached, because an open page repeats the request after each new answer. */
export async function loadAnswerSample(db: Db, row: SampledAnswerRow): Promise<AnswerSample | undefined> {
  const key = `${row.id} ${row.revision} ${row.at}`;
  let json = cache.get(key);
  if (!json) {
    // Other reports share this thread.
    await setImmediate();
    const loaded = await loadAnswer(db, row);
    if (!loaded) return undefined;
    cache.set(key, (json = JSON.stringify(toAnswerSample(loaded.answer, loaded.trace.spans))));
  }
  return JSON.parse(json) as AnswerSample;
}

/** Samples `limit` rows by the suffix of their trace ids, so that most stay in the sample as rows are added. */
export function pickStableSample(rows: SampledAnswerRow[], limit: number): SampledAnswerRow[] {
  return rows.toSorted((a, b) => (a.traceId.slice(-8) < b.traceId.slice(-8) ? -1 : 1)).slice(0, limit);
}

export async function loadAnswerSamples(db: Db, rows: SampledAnswerRow[]): Promise<AnswerSample[]> {
  const samples: AnswerSample[] = [];
  for (const row of rows) {
    const sample = await loadAnswerSample(db, row);
    if (sample) samples.push(sample);
  }
  return samples;
}
