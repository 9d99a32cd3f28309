import { hash } from "node:crypto";
import { readFile } from "node:fs/promises";
import { findPackageJSON } from "node:module";
import { availableParallelism } from "node:os";
import path from "node:path";
import {
  BASE_CHECKPOINT,
  type Checkpoint,
  EMBEDDING_CHECKPOINT,
  listModelFiles,
  type ModelFile,
} from "@/lib/diagnosis/model/checkpoint";
import { type EmbedText, loadEmbedder } from "@/lib/diagnosis/model/load-embedder";
import { type Encoder, loadEncoder } from "@/lib/diagnosis/model/load-encoder";
import { areModelsDisabled } from "@/lib/diagnosis/model/models-state";
import { isCudaAvailable, loadOnnxRuntime } from "@/lib/diagnosis/model/onnx-runtime";
import { createChangeGuard } from "@/lib/diagnosis/model/verify-file";
import { getCacheDirectory } from "@/lib/shared/text/cache-directory";
import { ensureModelFiles, type OnProgress } from "./ensure-model-files";

interface Options {
  onProgress?: OnProgress;
  /** False selects WebAssembly even where the native runtime is installed. */
  allowsNative?: boolean;
  /** False selects 32-bit weights on the CPU too. */
  allowsQuantization?: boolean;
}

export interface OpenedModel {
  version: string;
  runtime: "cuda" | "native" | "wasm";
  /** Loads the encoder on the first call. A command whose results are all cached never does. */
  getEncoder: () => Promise<Encoder>;
}

/** Increment this when the code gives another result for the same adapter and input. */
const CODE_VERSION = 4;
const MAX_THREAD_COUNT = 8;

/** The directory that `RAGCAUSE_MODELS` names, or else one in the user's cache. */
export function getModelsDirectory(): string {
  return (!areModelsDisabled() && process.env.RAGCAUSE_MODELS) || path.join(getCacheDirectory(), "models");
}

/** Downloads missing or damaged files, but never into a directory that the user named. */
export async function ensureCheckpoints(
  checkpoints: Checkpoint[],
  onProgress: OnProgress = () => {},
): Promise<ModelFile[]> {
  const directory = getModelsDirectory();
  const files = checkpoints.flatMap((checkpoint) => listModelFiles(directory, checkpoint));
  await ensureModelFiles(files, directory !== process.env.RAGCAUSE_MODELS, onProgress);
  return files;
}

async function prepareCheckpoint(
  checkpoint: Checkpoint,
  onProgress?: OnProgress,
): Promise<{ directory: string; assertUnchanged: () => void }> {
  const files = await ensureCheckpoints([checkpoint], onProgress);
  return {
    directory: path.join(getModelsDirectory(), checkpoint.repository),
    assertUnchanged: createChangeGuard(files),
  };
}

export async function openEmbedder({ onProgress, allowsNative }: Options = {}): Promise<EmbedText> {
  const { directory, assertUnchanged } = await prepareCheckpoint(EMBEDDING_CHECKPOINT, onProgress);
  const embedText = await loadEmbedder(directory, await loadOnnxRuntime(allowsNative));
  return (text) => embedText(text).finally(assertUnchanged);
}

export async function openLocalModel({
  onProgress,
  allowsNative,
  allowsQuantization = true,
}: Options = {}): Promise<OpenedModel> {
  const { directory: baseDirectory, assertUnchanged } = await prepareCheckpoint(BASE_CHECKPOINT, onProgress);

  const runtime = await loadOnnxRuntime(allowsNative);
  const adapterFile = path.join(
    path.dirname(findPackageJSON(import.meta.url)!),
    "lib/diagnosis/model/adapter.safetensors",
  );
  const usesCuda = await isCudaAvailable(runtime);
  const threadCount = Math.min(MAX_THREAD_COUNT, availableParallelism());
  async function loadGuardedEncoder(): Promise<Encoder> {
    const loaded = await loadEncoder({
      baseDirectory,
      adapterFile,
      runtime,
      threadCount,
      executionProvider: usesCuda ? "cuda" : "cpu",
      isQuantized: allowsQuantization && !usesCuda,
    });
    // Each run reads embeddings from the file, and its result is cached, so it must not outlive the verification.
    return { ...loaded, run: (tokens) => loaded.run(tokens).finally(assertUnchanged) };
  }
  let encoder: Promise<Encoder> | undefined;
  return {
    version: `${CODE_VERSION}-${hash("sha256", await readFile(adapterFile)).slice(0, 8)}`,
    runtime: usesCuda ? "cuda" : runtime.isNative ? "native" : "wasm",
    getEncoder: () => (encoder ??= loadGuardedEncoder()),
  };
}
