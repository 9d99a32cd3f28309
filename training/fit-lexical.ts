// Fits the word checker's linear models on the corpus and the public sets:
// npx tsx training/fit-lexical.ts DATA_DIRECTORY
import { writeFileSync } from "node:fs";
import { isNonEnglish } from "@/lib/diagnosis/text/language";
import { MODEL_CAUSES, type SpanLabel } from "@/lib/diagnosis/diagnoser";
import { BUCKET_COUNT, hashNgrams, SPAN_TYPES, sumBucketWeights } from "@/lib/diagnosis/lexical/classify-spans";
import { predictSpans } from "@/lib/diagnosis/lexical/lexical-diagnoser";
import { buildCauseFeatures, extractLexicalFeatures } from "@/lib/diagnosis/lexical/lexical-features";
import { splitAnswer } from "@/lib/diagnosis/split-answer";
import { createTestAnswer, createTestChunk } from "@/lib/diagnosis/test-answer";
import { createZeroClassifier, fitClassifier, type LabelledFeatures } from "@/lib/shared/stats/fit-classifier";
import { computeSoftmax, type LinearClassifier } from "@/lib/shared/stats/logistic";
import type { Range } from "@/lib/shared/text/range";
import { createPublicSampler } from "./compose/public-rows";
import { Random } from "./compose/random";
import { readCorpus } from "./compose/read-corpus";
import { createCorpusSampler } from "./compose/sample-rows";
import type { TrainingRow } from "./compose/training-row";

const OUTPUT_DIRECTORY = "lib/diagnosis/lexical";
const ROW_COUNTS = { spans: 120_000, classifiers: 16_000 };
const CLAIM_LABELS: SpanLabel[] = ["supported", "unsupported", "contradicted"];

const random = new Random(1);
const corpus = readCorpus();
const drawCorpusRow = createCorpusSampler(corpus, random);
const drawPublicRow = createPublicSampler(process.argv[2]!, corpus.refusals, random);

/** Public rows do not tag their good spans, so only their refusals teach a span's type. */
function drawSpanRow(): TrainingRow {
  const row = random.hasChance(0.1) && drawPublicRow();
  return row && row.isSufficient !== undefined ? row : drawCorpusRow();
}

/**
 * The corpus is written so that word overlap does not reveal its faults. In real answers, as in RAGTruth, it usually
 * does.
 */
function drawClassifierRow(): TrainingRow {
  const row = random.hasChance(0.5) && drawPublicRow();
  return row && row.input.question && row.causes ? { ...row, causes: row.causes.slice(0, 1) } : drawCorpusRow();
}

/** The labels of the tagged spans that cover a fifth or more of `range`. */
function listLabels({ spans }: TrainingRow, range: Range): SpanLabel[] {
  const isOverlapping = ({ start, end }: Range): boolean =>
    Math.min(end, range.end) - Math.max(start, range.start) >= (range.end - range.start) / 5;
  return spans!.filter(isOverlapping).map(({ labels }) => labels[0]!);
}

/** Stochastic gradient descent, with half of the n-grams dropped at each step against overfitting. */
function fitSpanWeights(): Int8Array {
  const weights = new Float32Array(BUCKET_COUNT * SPAN_TYPES.length);
  for (let step = 0; step < ROW_COUNTS.spans; step++) {
    const row = drawSpanRow();
    for (const span of splitAnswer(row.input.answer).filter(({ kind }) => kind === "prose")) {
      const labels = listLabels(row, span);
      const isClaim = labels.some((label) => CLAIM_LABELS.includes(label));
      const type = labels.includes("refusal")
        ? "refusal"
        : labels.includes("declined")
          ? "declined"
          : isClaim
            ? "claim"
            : "no_claim";
      const buckets = hashNgrams(row.input.answer.slice(span.start, span.end)).filter(() => random.hasChance(0.5));
      computeSoftmax(sumBucketWeights(weights, buckets)).forEach((probability, index) => {
        const change = 0.05 * (1 - step / ROW_COUNTS.spans) * (Number(SPAN_TYPES[index] === type) - probability);
        for (const bucket of buckets) weights[bucket * SPAN_TYPES.length + index]! += change;
      });
    }
  }
  const peak = weights.reduce((maximum, weight) => Math.max(maximum, Math.abs(weight)), 0);
  return Int8Array.from(weights, (weight) => Math.round((127 * weight) / peak));
}

function fitFromZero(samples: LabelledFeatures[], classCount: number): LinearClassifier {
  return fitClassifier(samples, createZeroClassifier(classCount, samples[0]!.features.length), 1);
}

const spanWeights = fitSpanWeights();
const rows = Array.from({ length: ROW_COUNTS.classifiers }, drawClassifierRow)
  .filter(
    ({ input, causes }) =>
      causes!.length === 1 &&
      ![input.answer, input.question, ...input.sources.map(({ text }) => text)].some(isNonEnglish),
  )
  .map((row) => {
    const { prompt, history, question, sources, answer } = row.input;
    const chunks = sources.map(({ header, text }) =>
      createTestChunk(text, { metadata: { title: header.split(" | ")[1] ?? "" } }),
    );
    return {
      row,
      features: extractLexicalFeatures(
        createTestAnswer({ instructions: prompt, history, question, chunks, answer }),
        spanWeights,
      ),
    };
  });

const claimClassifier = fitFromZero(
  rows.flatMap(({ row, features }) =>
    features.spans.flatMap((span) => {
      const isBad = listLabels(row, span).some((label) => label === "unsupported" || label === "contradicted");
      return span.comparison ? { features: span.comparison.features, label: Number(isBad), weight: 1 } : [];
    }),
  ),
  2,
);
const relevanceClassifier = fitFromZero(
  rows
    .filter(({ row }) => row.sources)
    .flatMap(({ row, features }) =>
      features.sourceFeatures.map((values, index) => ({
        features: values,
        label: Number(row.sources![index]!.isRelevant || row.sources![index]!.isAtFault),
        weight: 1,
      })),
    ),
  2,
);
const causeClassifier = fitFromZero(
  rows.map(({ row, features }) => ({
    features: buildCauseFeatures(features, predictSpans(features, claimClassifier)),
    label: MODEL_CAUSES.indexOf(row.causes![0]!),
    weight: 1,
  })),
  MODEL_CAUSES.length,
);
writeFileSync(
  `${OUTPUT_DIRECTORY}/span-weights.json`,
  JSON.stringify({ base64: new Uint8Array(spanWeights.buffer).toBase64() }),
);
writeFileSync(
  `${OUTPUT_DIRECTORY}/classifiers.json`,
  JSON.stringify({ claim: claimClassifier, relevance: relevanceClassifier, cause: causeClassifier }),
);
