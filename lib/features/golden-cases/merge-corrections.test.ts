import { expect, it } from "vitest";
import { mergeCorrections } from "./merge-corrections";

const question = "Refund?";
const incoming = { question, reference: "14 days", goldChunks: [{ text: "New" }], mustNotInclude: ["60 days"] };

it("adds corrections to an edited case, and keeps its edits", () => {
  const stored = { question: "Refunds?", goldChunks: [{ text: "Edited" }], mustNotInclude: ["90 days"] };
  expect(mergeCorrections(stored, incoming, ["reference", "mustNotInclude"])).toEqual({
    merged: { ...stored, reference: "14 days", mustNotInclude: ["90 days", "60 days"], mustPass: true },
    overwritten: [],
  });
});

it.each([
  ["reference", { reference: "30 days" }],
  ["reference", { expectRefusal: true }],
  ["goldChunks", { goldChunks: [{ text: "Edited" }] }],
  ["goldChunks", { goldChunkIds: ["old"] }],
])("reports that a corrected %s overwrites %j", (field, edit) => {
  const { merged, overwritten } = mergeCorrections({ question, ...edit }, incoming, [field]);
  expect(merged[field]).toEqual(incoming[field]);
  expect(overwritten.map((diff) => diff.field)).toEqual(Object.keys(edit));
});

it("changes nothing in a case that has the corrections already", () => {
  const stored = { ...incoming, goldChunks: [{ text: "Edited" }, { text: "New" }] };
  expect(mergeCorrections(stored, incoming, ["reference", "goldChunks"])).toEqual({ merged: stored, overwritten: [] });
});
