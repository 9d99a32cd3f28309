import { expect, test } from "vitest";
import { findCitedChunks } from "./named-citations";
import { getDiagnosedText } from "./split-answer";
import { createTestAnswer, createTestChunk } from "./test-answer";

const CLAIM = "Loans last three days.";
const chunks = ["helmets", "loans"].map((name) =>
  createTestChunk(`About ${name}.`, { metadata: { filename: `${name}.pdf` } }),
);

test.each(["##1$$", "[ID:1]", "[doc2]", "[cite: 2]", "[[2]]", "%[2]%", "【4:0†loans.pdf】"])(
  "resolves %s to the second chunk",
  (mark) => expect([...findCitedChunks(createTestAnswer({ answer: `${CLAIM} ${mark}`, chunks }))]).toEqual([chunks[1]]),
);

test.each([
  "##0$$",
  "fileciteturn0file0turn0file12",
  "\ue200filecite\ue202turn0file0\ue201",
  "【11†source】",
  ":contentReference[oaicite:0]{index=0}",
])("hides %s from the diagnoser, and keeps offsets", (mark) => {
  expect(getDiagnosedText(createTestAnswer({ answer: CLAIM + mark }))).toBe(CLAIM + " ".repeat(mark.length));
});
