import { expect, test } from "vitest";
import { createTestAnswer, createTestChunk } from "@/lib/diagnosis/test-answer";
import { toAnswerSample } from "./answer-samples";

const buildSample = (...metadata) =>
  toAnswerSample(
    createTestAnswer({ chunks: metadata.map((one, index) => createTestChunk(`Text ${index}`, { metadata: one })) }),
    [],
  );

test.each(["source", "url", "file_name", "document_id"])("chunks with one %s are one document", (field) => {
  const { chunks } = buildSample({ [field]: "refunds" }, { [field]: "refunds" }, { [field]: "shipping" });
  expect(chunks.map(({ key }) => key)).toEqual(["refunds", "refunds", "shipping"]);
});

test("the top chunk is outdated by the diagnosis's order of editions", () => {
  const title = "Refunds";
  expect(buildSample({ title, status: "archived" }, { title }).isOutdated).toBe(true);
  expect(buildSample({ title, year: 2024 }, { title, year: 2025 }).isOutdated).toBe(true);
  expect(buildSample({ title, year: 2024 }, { title, year: 2025, status: "archived" }).isOutdated).toBe(false);
  expect(buildSample({ title, year: 2024 }, { title: "Shipping", year: 2025 }).isOutdated).toBe(false);
});

test("the dates in a URL's signature do not make an edition", () => {
  const signUrl = (day) => ({ source: `https://files.example/refunds.pdf?se=2026-01-${day}&sig=${day}` });
  expect(buildSample(signUrl(10), signUrl(20)).chunks.map(({ age }) => age)).toEqual([null, null]);
});
