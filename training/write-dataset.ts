// Composes and encodes the rows that train.py reads. `npm run train` calls it.
import { mkdirSync, readFileSync } from "node:fs";
import path from "node:path";
import { parseArgs } from "node:util";
import { readDevelopmentRows } from "@/bench/accuracy/cause-rows";
import { encodeComplaint, encodeWindow, MAX_TOKENS, tokenizeInput } from "@/lib/diagnosis/model/encode-window";
import { buildModelInput } from "@/lib/diagnosis/model/model-input";
import { createTokenizer } from "@/lib/diagnosis/model/tokenizer";
import { composeParaphraseRows } from "./compose/paraphrase-rows";
import { createPublicSampler } from "./compose/public-rows";
import { Random } from "./compose/random";
import { readCorpus } from "./compose/read-corpus";
import { createCorpusSampler } from "./compose/sample-rows";
import type { TrainingRow } from "./compose/training-row";
import { type EncodedRow, writeShard } from "./compose/write-shard";

const SHARD_ROW_COUNT = 5000;
const PUBLIC_SHARE = 0.22;
const COMPLAINT_SHARE = 0.04;
const PARAPHRASE_SHARE = 0.05;

const STRING_OPTION = { type: "string", default: "" } as const;
const { values: options } = parseArgs({
  options: {
    tokenizer: STRING_OPTION,
    data: STRING_OPTION,
    output: STRING_OPTION,
    shards: STRING_OPTION,
    seed: STRING_OPTION,
    "max-tokens": STRING_OPTION,
  },
});
const tokenize = createTokenizer(JSON.parse(readFileSync(options.tokenizer, "utf8")) as object);
const random = new Random(Number(options.seed));
const corpus = readCorpus();
const drawCorpusRow = createCorpusSampler(corpus, random);
const drawPublicRow = createPublicSampler(options.data, corpus.refusals, random);
const drawParaphraseRow = random.createCycle(corpus.paraphrases.flatMap(composeParaphraseRows));
const drawComplaint = random.createCycle(corpus.complaints);

function encodeRow({ input, ...labels }: TrainingRow): EncodedRow {
  return { tokens: encodeWindow(tokenizeInput(tokenize, input)), labels };
}

function drawRow(): EncodedRow {
  if (random.hasChance(COMPLAINT_SHARE)) {
    const { comment, causes } = drawComplaint();
    // One cause at a time, so that the model spreads its probability over all that fit.
    return { tokens: encodeComplaint(tokenize, comment), labels: { causes: [random.pickOne(causes)] } };
  }
  if (random.hasChance(PARAPHRASE_SHARE)) return encodeRow(drawParaphraseRow());
  const row = encodeRow(random.hasChance(PUBLIC_SHARE) ? drawPublicRow() : drawCorpusRow());
  return row.tokens.length <= (Number(options["max-tokens"]) || MAX_TOKENS.window) ? row : drawRow();
}

mkdirSync(options.output, { recursive: true });
const developmentRows = readDevelopmentRows().map(({ answer, cause }) =>
  encodeRow({ input: buildModelInput(answer), causes: [cause] }),
);
writeShard(path.join(options.output, "development.safetensors"), developmentRows);
for (let index = 0; index < Number(options.shards); index++) {
  const file = path.join(options.output, `train-${options.seed}-${String(index).padStart(3, "0")}.safetensors`);
  writeShard(file, Array.from({ length: SHARD_ROW_COUNT }, drawRow));
  console.log(`Wrote ${file}`);
}
