import { readFileSync, writeFileSync } from "node:fs";
import { expect, it, vi } from "vitest";
import { createTempFile } from "@/e2e/cli";
import { openModelCache } from "./cache-model-results";

const createModel = (version = "1") => ({ version, readComplaint: vi.fn(async (comment) => [comment.length]) });

it("keeps results across a restart, for one version, with none of the text", async () => {
  const file = createTempFile("predictions.sqlite", "");
  await openModelCache(file)(createModel()).readComplaint("a secret comment");
  const [model, nextModel] = [createModel(), createModel("2")];
  const cached = openModelCache(file)(model);
  expect([await cached.readComplaint("a secret comment"), await cached.readComplaint("other")]).toEqual([[16], [5]]);
  await openModelCache(file)(nextModel).readComplaint("other");
  expect([model.readComplaint.mock.calls, nextModel.readComplaint.mock.calls]).toEqual([[["other"]], [["other"]]]);
  expect([file, `${file}-wal`].map((name) => readFileSync(name, "latin1")).join()).not.toContain("secret");
});

it("caches in memory when the file is corrupt", async () => {
  const file = createTempFile("predictions.sqlite", "");
  writeFileSync(file, "not a database".repeat(100));
  const model = createModel();
  const cached = openModelCache(file)(model);
  expect([await cached.readComplaint("one"), await cached.readComplaint("one")]).toEqual([[3], [3]]);
  expect(model.readComplaint).toHaveBeenCalledOnce();
});
