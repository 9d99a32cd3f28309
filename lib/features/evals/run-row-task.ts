import { stat } from "node:fs/promises";
import { findPackageJSON } from "node:module";
import { availableParallelism } from "node:os";
import path from "node:path";
import { setImmediate } from "node:timers/promises";
import { pMapIterable } from "p-map";
import type { Piscina } from "piscina";
import type { Diagnoser } from "@/lib/diagnosis/diagnoser";
import { lexicalDiagnoser } from "@/lib/diagnosis/lexical/lexical-diagnoser";
import { areModelsDisabled } from "@/lib/diagnosis/model/models-state";
import type { FileSource } from "@/lib/ingest/files/source";
import { readEnvironmentLlm } from "@/lib/shared/outbound/llm-setting";
import { ROW_TASKS, runLexicalBatch, type RowTaskInput, type RowTaskName, type RowTaskOutput } from "./row-tasks";

const BATCH_SIZE = 25;
/** A file of this many batches is done before a new thread has loaded its code. */
const MAIN_THREAD_BATCH_COUNT = 10;
/** A file of this size takes about as long to validate as a thread takes to load its code. */
const LARGE_FILE_BYTES = 4 * 2 ** 20;
/** The main thread takes the remaining core. It cannot read rows fast enough for more than seven others. */
const WORKER_COUNT = Math.min(7, availableParallelism() - 1);
/** Enough that a worker is never idle while the main thread runs a batch. */
const BATCHES_PER_WORKER = 4;

let pool: Promise<Piscina> | undefined;
let pooledBatchCount = 0;

/** Idle threads do not keep the process alive, so the pool is never closed. */
async function createPool(): Promise<Piscina> {
  const { Piscina } = await import("piscina");
  return new Piscina({
    filename: path.join(path.dirname(findPackageJSON(import.meta.url)!), "dist", "rows.js"),
    minThreads: WORKER_COUNT,
    maxThreads: WORKER_COUNT,
    concurrentTasksPerWorker: BATCHES_PER_WORKER,
  });
}

const usesWordChecker = (): boolean => !readEnvironmentLlm() && areModelsDisabled();

/** Starts the threads for a large `source`, so that they load their code while it is validated. */
export async function preloadRowThreads({ content }: FileSource): Promise<void> {
  const byteCount = typeof content === "string" ? (await stat(content).catch(() => undefined))?.size : content.length;
  if (WORKER_COUNT > 0 && (byteCount ?? 0) >= LARGE_FILE_BYTES && usesWordChecker()) await (pool ??= createPool());
}

async function* splitIntoBatches<Item>(items: AsyncIterable<Item>): AsyncGenerator<Item[]> {
  const batch: Item[] = [];
  for await (const item of items) if (batch.push(item) === BATCH_SIZE) yield batch.splice(0);
  yield batch;
}

async function* runOnAllCores<Name extends RowTaskName>(
  name: Name,
  items: AsyncIterable<RowTaskInput<Name>>,
): AsyncGenerator<RowTaskOutput<Name>> {
  async function runBatch(inputs: RowTaskInput<Name>[], index: number): Promise<RowTaskOutput<Name>[]> {
    // Receives the workers' results.
    await setImmediate();
    if ((!pool && index < MAIN_THREAD_BATCH_COUNT) || pooledBatchCount >= WORKER_COUNT * BATCHES_PER_WORKER)
      return runLexicalBatch({ name, inputs });
    pooledBatchCount++;
    return (await (pool ??= createPool())).run({ name, inputs }).finally(() => pooledBatchCount--);
  }
  const concurrency = WORKER_COUNT * BATCHES_PER_WORKER + 1;
  for await (const outputs of pMapIterable(splitIntoBatches(items), runBatch, {
    concurrency,
    backpressure: concurrency + 40,
  }))
    yield* outputs;
}

/**
 * Runs the task `name` on each of `inputs`, and yields the outputs in order. The word checker runs in a thread pool. The
 * local model has its own threads, and an LLM gets concurrent calls.
 */
export function runRowTask<Name extends RowTaskName>(
  name: Name,
  inputs: AsyncIterable<RowTaskInput<Name> & { hasAnswer: boolean }>,
  getDiagnoser: () => Promise<Diagnoser>,
): AsyncIterable<RowTaskOutput<Name>> {
  if (usesWordChecker()) return runOnAllCores(name, inputs);
  const concurrency = readEnvironmentLlm()?.concurrency ?? 1;
  return pMapIterable(
    inputs,
    // A retrieval-only row has nothing for the model, so it need not wait for it.
    async (input) => ROW_TASKS[name](input, input.hasAnswer ? await getDiagnoser() : lexicalDiagnoser),
    // A slow row holds back the output, and not the calls for the rows after it.
    { concurrency, backpressure: 16 * concurrency },
  );
}
