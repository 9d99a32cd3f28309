// Public data sets as training rows. They are not in the repository: `training/README.md` gives their shapes.
import { hash } from "node:crypto";
import path from "node:path";
import { readLabelledRows, type SupportRow } from "@/bench/accuracy/labelled";
import type { Passage } from "@/lib/assembly/answer";
import type { SpanLabel } from "@/lib/diagnosis/diagnoser";
import { buildModelSource, type ModelInput } from "@/lib/diagnosis/model/model-input";
import type { Random } from "./random";
import type { TrainingRow } from "./training-row";

type PublicChunk = string | Pick<Passage, "text" | "metadata">;

interface SufficiencyRow {
  question: string;
  chunks: PublicChunk[];
  answeringChunk: number | null;
}

/** Each set's relative share of the public rows. */
const SUPPORT_WEIGHTS = {
  "ragtruth-qa": 36,
  "ragtruth-summary": 7,
  "ragtruth-data2txt": 5,
  minicheck: 22,
  "qa-feedback": 1,
};
const SUFFICIENCY_WEIGHTS = { clapnq: 9, squad2: 20 };
const GOOD_LABELS: SpanLabel[] = ["no_claim", "supported", "refusal", "declined"];
const BAD_LABELS: Record<string, SpanLabel[]> = {
  baseless: ["unsupported"],
  contradicted: ["contradicted"],
  unknown: ["unsupported", "contradicted"],
};

/** A fifth of the groups of `ragtruth-qa.train` are never trained on, so that they can be scored. */
export function isHeldOutGroup(group: string): boolean {
  return hash("sha256", group, "buffer").readUInt32BE() % 5 === 0;
}

function buildInput(question: string | null, chunks: PublicChunk[], answer: string): ModelInput {
  const sources = chunks
    .map((chunk) => (typeof chunk === "string" ? { text: chunk, metadata: {} } : chunk))
    .map((chunk, index) => buildModelSource({ id: "", score: null, ...chunk }, index + 1, answer));
  return { prompt: "", history: [], question: question ?? "", sources, answer };
}

function convertSupportRow({ question, chunks, answer, unsupported, meta }: SupportRow): TrainingRow {
  const hasBadClaim = unsupported.length > 0;
  // RAGTruth's prompt dictates these words for a refusal, whose cause is not labelled.
  const isRefusal = /unable to answer/i.test(answer.slice(0, 250));
  return {
    input: buildInput(question, chunks, answer),
    causes: hasBadClaim ? ["unsupported", "missing_context"] : isRefusal ? undefined : ["none"],
    spans: [
      { start: 0, end: answer.length, labels: meta.level === "claim" ? ["supported"] : GOOD_LABELS },
      ...unsupported.map(({ start, end, kind }) => ({ start, end, labels: BAD_LABELS[kind]! })),
    ],
    violations: [],
    hasBadClaim,
  };
}

/** A refusal is the generator's fault when a chunk has the answer, and retrieval's when none has. */
function convertSufficiencyRow({ question, chunks, answeringChunk }: SufficiencyRow, refusal: string): TrainingRow {
  return {
    input: buildInput(question, chunks, refusal),
    causes: [answeringChunk === null ? "missing_context" : "unsupported"],
    spans: [{ start: 0, end: refusal.length, labels: ["refusal"] }],
    sources: chunks.map((_, index) => ({ isRelevant: index === answeringChunk, isAtFault: false })),
    hasBadClaim: false,
    isSufficient: answeringChunk !== null,
  };
}

/** Returns a function that draws the next public row. Each set is read through before any of its rows repeats. */
export function createPublicSampler(dataDirectory: string, refusals: string[], random: Random): () => TrainingRow {
  const readSet = <Row>(name: string): Row[] => readLabelledRows<Row>(path.join(dataDirectory, `${name}.jsonl.gz`));
  const developmentRows = ["ragtruth-qa", "ragtruth-summary"].flatMap((name) =>
    readSet<SupportRow>(`support/${name}.dev`),
  );
  const developmentGroups = new Set(developmentRows.map(({ meta }) => meta.group));
  const sets = [
    ...Object.entries(SUPPORT_WEIGHTS).map(([name, weight]) => ({
      weight,
      rows: readSet<SupportRow>(`support/${name}.train`)
        .filter(
          ({ meta: { group } }) => !developmentGroups.has(group) && !(name === "ragtruth-qa" && isHeldOutGroup(group)),
        )
        .map(convertSupportRow),
    })),
    ...Object.entries(SUFFICIENCY_WEIGHTS).map(([name, weight]) => ({
      weight,
      rows: readSet<SufficiencyRow>(`sufficiency/${name}.train`).map((row) =>
        convertSufficiencyRow(row, random.pickOne(refusals)),
      ),
    })),
  ];
  const weightedSamplers = sets.flatMap(({ rows, weight }) =>
    Array<() => TrainingRow>(weight).fill(random.createCycle(rows)),
  );
  return () => random.pickOne(weightedSamplers)();
}
