import { hash } from "node:crypto";
import path from "node:path";
import { openModelResultCache } from "@/db/model-results";
import type { LocalModel } from "@/lib/diagnosis/model/model-diagnoser";
import { getCacheDirectory } from "@/lib/shared/text/cache-directory";

function ignoreErrors<Result>(run: () => Result): Result | undefined {
  try {
    return run();
  } catch {
    return undefined;
  }
}

/** Returns the JSON value stored under a hash of `keyParts`, or else computes and stores it. */
export type ResultCache = <Result>(keyParts: unknown[], compute: () => Promise<Result>) => Promise<Result>;

/** The cache outlives the process. A full disk or a corrupt `file` only costs time. */
export function openResultCache(file = path.join(getCacheDirectory(), "predictions.sqlite")): ResultCache {
  const results = ignoreErrors(() => openModelResultCache(file)) ?? openModelResultCache(":memory:");
  return async <Result>(keyParts: unknown[], compute: () => Promise<Result>) => {
    const key = hash("sha256", JSON.stringify(keyParts), "base64").slice(0, 22);
    const cached = ignoreErrors(() => results.get(key));
    if (cached !== undefined) return JSON.parse(cached) as Result;
    const result = await compute();
    ignoreErrors(() => results.set(key, JSON.stringify(result)));
    return result;
  };
}

/** Returns a function that puts a cache in front of a model. It holds hashes, offsets and numbers, with no text. */
export function openModelCache(file?: string): (model: LocalModel) => LocalModel {
  const getOrCompute = openResultCache(file);
  return (model) => ({
    version: model.version,
    readAnswer: (input) => getOrCompute([model.version, input], () => model.readAnswer(input)),
    readComplaint: (comment) => getOrCompute([model.version, comment], () => model.readComplaint(comment)),
  });
}
