// How often a look-up names the passage that was needed: npx tsx bench/accuracy/needed.ts ATTRIBUTION_DIRECTORY [SET...]
// The local model confirms passages, or the LLM if the RAGCAUSE_LLM_* variables are set.
import path from "node:path";
import type { Answer, ChatMessage } from "@/lib/assembly/answer";
import { createTestAnswer, createTestChunk } from "@/lib/diagnosis/test-answer";
import { predictRelevance, RELEVANCE_THRESHOLD, selectConfirmed } from "@/lib/pipeline/lookups/search/confirm-passage";
import { findCandidates } from "@/lib/pipeline/lookups/search/find-candidates";
import { findTermMatches } from "@/lib/pipeline/lookups/search/match-terms";
import {
  extractPassageTerms,
  getIndexedText,
  type IndexedPassage,
  PassageIndex,
} from "@/lib/pipeline/lookups/search/passage-index";
import { Postings } from "@/lib/pipeline/lookups/search/postings";
import { VectorIndex } from "@/lib/pipeline/lookups/search/vector-index";
import { getCommandDiagnoser } from "@/lib/pipeline/models/command-diagnoser";
import { openCachedEmbedder } from "./cached-embedder";
import { readLabelledRows } from "./labelled";

interface AttributionRow {
  question: string;
  history?: ChatMessage[];
  chunks: { text: string }[];
  goldChunks?: { text: string }[];
}

const DEFAULT_SETS = ["clapnq.dev", "lfqa.dev", "mtrag-live.dev"];
const OTHER_THRESHOLDS = [
  [0.03, 0.15],
  [0.1, 0.35],
  [0.3, 0.5],
  [0.5, 0.5],
] as const;
const THRESHOLDS = [RELEVANCE_THRESHOLD, ...OTHER_THRESHOLDS.map(([min, max]) => ({ min, max }))];
const [directory = "", ...sets] = process.argv.slice(2);
const embedTexts = await openCachedEmbedder();
const diagnoser = await getCommandDiagnoser();
const listTexts = (passages: AttributionRow["chunks"] = []): string[] => passages.map(({ text }) => text);

async function embedPassages(texts: Set<string>): Promise<IndexedPassage[]> {
  const passages = [...texts].map((text) => ({
    ...createTestChunk(text),
    key: text,
    uploaded: false,
    firstAt: 0,
    seq: 0,
  }));
  const embeddings = await embedTexts(passages.map(getIndexedText));
  return passages.map((passage, index) => ({ ...passage, embedding: embeddings[index]! }));
}

function buildIndex(passages: IndexedPassage[]): PassageIndex {
  const [postings, vectors] = [new Postings(), new VectorIndex()];
  for (const passage of passages) {
    postings.add(passage.key, extractPassageTerms(passage));
    vectors.add(passage.key, passage.embedding);
  }
  const fetchPassages = async (keys: string[]): Promise<IndexedPassage[]> =>
    passages.filter(({ key }) => keys.includes(key));
  return new PassageIndex([{ postings, vectors }], fetchPassages, false);
}

/** Returns the text of the passage that each method names. */
async function namePassages(answer: Answer, index: PassageIndex): Promise<Record<string, string | undefined>> {
  const candidates = await findCandidates(answer, index, embedTexts);
  const probabilities = await predictRelevance(answer, candidates, diagnoser);
  const confirmed = THRESHOLDS.map((threshold): [string, string | undefined] => [
    `confirmed at ${threshold.min} to ${threshold.max}${threshold === RELEVANCE_THRESHOLD ? " (the product)" : ""}`,
    selectConfirmed(candidates, probabilities, threshold)?.text,
  ]);
  return {
    "terms, unconfirmed": (await findTermMatches(answer, index))[0]?.text,
    "embeddings, unconfirmed": candidates[0]?.text,
    ...Object.fromEntries(confirmed),
  };
}

interface Outcome {
  method: string;
  named: "gold" | "other" | "none";
  isNamedWithoutGold: boolean;
}

function printOutcomes(title: string, outcomes: Outcome[]): void {
  console.log(title);
  console.table(
    Array.from(
      Map.groupBy(outcomes, ({ method }) => method),
      ([method, group]) => {
        const formatShare = (predicate: (outcome: Outcome) => boolean): string =>
          `${((100 * group.filter(predicate).length) / group.length).toFixed(1)}%`;
        return {
          method,
          "names a gold one": formatShare(({ named }) => named === "gold"),
          "names another": formatShare(({ named }) => named === "other"),
          "names one with no gold": formatShare(({ isNamedWithoutGold }) => isNamedWithoutGold),
        };
      },
    ),
  );
}

const allOutcomes: Outcome[] = [];
for (const set of sets.length > 0 ? sets : DEFAULT_SETS) {
  const rows = readLabelledRows<AttributionRow>(path.join(directory, `${set}.jsonl.gz`));
  const passages = await embedPassages(
    new Set(rows.flatMap((row) => [...listTexts(row.chunks), ...listTexts(row.goldChunks)])),
  );
  const fullIndex = buildIndex(passages);
  const rowsByQuestion = Map.groupBy(
    rows.filter((row) => row.goldChunks?.length),
    ({ question }) => question,
  );
  const outcomes: Outcome[] = [];
  // Each question is looked up twice: with its gold passages removed from its chunks, and then also from the index.
  for (const [question, questionRows] of rowsByQuestion) {
    const gold = new Set(questionRows.flatMap((row) => listTexts(row.goldChunks)));
    const { chunks, history = [] } = questionRows.at(-1)!;
    const otherChunks = listTexts(chunks).flatMap((text) => (gold.has(text) ? [] : createTestChunk(text)));
    const answer = createTestAnswer({ question, history, chunks: otherChunks });
    const withoutGold = await namePassages(answer, buildIndex(passages.filter(({ text }) => !gold.has(text))));
    for (const [method, text] of Object.entries(await namePassages(answer, fullIndex))) {
      const named = text === undefined ? "none" : gold.has(text) ? "gold" : "other";
      outcomes.push({ method, named, isNamedWithoutGold: withoutGold[method] !== undefined });
    }
  }
  printOutcomes(`${set}: ${rowsByQuestion.size} questions, ${passages.length} passages`, outcomes);
  allOutcomes.push(...outcomes);
}
printOutcomes(`All sets, confirmed by ${diagnoser.name} ${diagnoser.version}`, allOutcomes);
