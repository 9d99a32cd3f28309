import * as fc from "fast-check";
import { expect, test } from "vitest";
import { splitPassages } from "./split-passages";

test("keeps a heading with its text, and starts a passage at the next", () => {
  const sections = [
    "# Fees\n\n## Permits\n\nA permit costs 40 euros.\n\nIt lasts a year.",
    "## Fines\n\nA fine is 60 euros.",
  ];
  expect(splitPassages(sections.join("\n\n"))).toEqual(sections);
});

test("loses no text, and makes no long passage", async () => {
  const piece = fc.constantFrom("word ", "End. ", "\n", "\n\n", "# ", "😀", "語", "x".repeat(900), "a b ".repeat(300));
  await fc.assert(
    fc.property(fc.array(piece, { maxLength: 40, size: "max" }), (pieces) => {
      const passages = splitPassages(pieces.join(""));
      expect(passages.join("").replace(/\s/g, "")).toBe(pieces.join("").replace(/\s/g, ""));
      expect(passages.filter((passage) => Array.from(passage).length > 2000 || !passage.isWellFormed())).toEqual([]);
    }),
    { seed: 7 },
  );
});
