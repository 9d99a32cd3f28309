import { readFile } from "node:fs/promises";
import path from "node:path";
import { type EncodedToken, MAX_TOKENS } from "./encode-window";
import { buildEncoderGraph } from "./encoder-graph";
import { createHeads, type HeadOutput } from "./heads";
import { createWeightMerger } from "./merge-adapter";
import type { OnnxRuntime } from "./onnx-runtime";
import { openTensorFile } from "./safetensors";
import { createTokenizer, type Tokenize } from "./tokenizer";

export interface Encoder {
  tokenize: Tokenize;
  /** `tokens` has at most `MAX_TOKENS.window` items. */
  run(tokens: EncodedToken[]): Promise<HeadOutput>;
}

export interface EncoderOptions {
  /** Holds the base checkpoint's `model.safetensors` and `tokenizer.json`. */
  baseDirectory: string;
  adapterFile: string;
  runtime: OnnxRuntime;
  threadCount: number;
  executionProvider: "cpu" | "cuda";
  isQuantized: boolean;
}

/** DeBERTa's row for a relative position: exact up to 128, logarithmic up to 511, and constant from there. */
function getBucket(distance: number): number {
  const size = Math.abs(distance);
  const bucket = size <= 128 ? size : 128 + Math.ceil((Math.log(size / 128) / Math.log(511 / 128)) * 127);
  return Math.max(0, Math.min(511, 256 + Math.sign(distance) * bucket));
}

/** The bucket of each distance from `MAX_TOKENS.window` down to its negative. */
const BUCKETS = Int32Array.from({ length: 2 * MAX_TOKENS.window }, (_, index) => getBucket(MAX_TOKENS.window - index));

export async function loadEncoder({
  baseDirectory,
  adapterFile,
  runtime,
  threadCount,
  executionProvider,
  isQuantized,
}: EncoderOptions): Promise<Encoder> {
  const tokenize = createTokenizer(
    JSON.parse(await readFile(path.join(baseDirectory, "tokenizer.json"), "utf8")) as object,
  );
  const base = openTensorFile(path.join(baseDirectory, "model.safetensors"));
  const adapter = openTensorFile(adapterFile);
  const graph = await buildEncoderGraph(base, adapter, await createWeightMerger(runtime, base, adapter), isQuantized);
  const session = await runtime.InferenceSession.create(graph, {
    executionProviders: [executionProvider],
    intraOpNumThreads: threadCount,
    logSeverityLevel: 3,
    // Inputs differ in length, so a memory plan for one length is never used again.
    enableMemPattern: false,
    // Where other work shares the cores, spin-waiting threads raise the CPU time by half. On idle cores they gain nothing.
    extra: { session: { intra_op: { allow_spinning: "0" } } },
  });
  const applyHeads = createHeads(adapter);
  const typeEmbeddings = adapter.readTensor("type_embeddings");
  const width = adapter.getShape("type_embeddings")[1]!;

  return {
    tokenize,
    async run(tokens) {
      const { length } = tokens;
      const embeddings = new Float32Array(length * width);
      const buckets = new Int32Array(length * length);
      tokens.forEach(({ id, type }, index) => {
        const word = base.readSlice("deberta.embeddings.word_embeddings.weight", id);
        for (let i = 0; i < width; i++) embeddings[index * width + i] = word[i]! + typeEmbeddings[type * width + i]!;
        buckets.set(BUCKETS.subarray(MAX_TOKENS.window - index, MAX_TOKENS.window - index + length), index * length);
      });
      const outputs = await session.run({
        embeddings: new runtime.Tensor(embeddings, [length, width]),
        buckets: new runtime.Tensor(buckets, [length, length]),
      });
      return applyHeads(tokens, Object.values(outputs)[0]!.data as Float32Array);
    },
  };
}
