import { expect, test } from "vitest";
import { findLastRun, listTextRuns, parseMarkdown, type MarkdownBlock } from "./parse-markdown";

/** Nested arrays of the displayed texts. */
function outlineBlocks(text: string, blocks: MarkdownBlock[] = parseMarkdown(text)!): unknown[] {
  return blocks.map((block) =>
    "runs" in block
      ? block.runs.map((run) => run.replacement ?? text.slice(run.start, run.end)).join("")
      : outlineBlocks(text, block.children),
  );
}

test.each(["\n", "\r\n"])("a table keeps its empty cells and alignment, with the line ending %j", (newline) => {
  const text = ["| Plan | Days | Note |", "|:--|--:|:-:|", "| **Pro** | | a \\| b<br>`c \\| d` |"].join(newline);
  expect(outlineBlocks(text)).toEqual([
    [
      ["Plan", "Days", "Note"],
      ["Pro", "", "a | b\nc | d"],
    ],
  ]);
  expect(parseMarkdown(text)).toMatchObject([{ alignments: ["start", "end", "center"] }]);
});

test("code in a list loses the list's indentation, and the list keeps its numbers", () => {
  const text = "3. Run:\n   ```sh\n   a *b*\n     c\n   ```\n7. Done";
  expect(outlineBlocks(text)).toEqual([[["Run:", "a *b*\n  c"], ["Done"]]]);
  expect(parseMarkdown(text)).toMatchObject([{ children: [{ number: 3 }, { number: 7 }] }]);
});

test("citations, HTML and link definitions stay text, and a link or an image is its label", () => {
  const text = "**A** [1][2] &amp; <b>b</b> [c](https://example.com) ![d](e.png)\n\n[1]: https://example.com/f";
  expect(outlineBlocks(text)).toEqual(["A [1][2] & <b>b</b> c d", "[1]: https://example.com/f"]);
});

test("a range inside a link's target has no displayed run", () => {
  const text = "See [this](https://example.com/page).";
  const runs = listTextRuns(parseMarkdown(text)!);
  expect(findLastRun(text, runs, { start: 12, end: 30 })).toBeUndefined();
  expect(findLastRun(text, runs, { start: 0, end: 30 })).toMatchObject({ url: "https://example.com/page" });
});

test("plain text, JSON and text with too many delimiters are not formatted", () => {
  for (const text of ["2 * 3 in snake_case_name [1].\n\nMore.", '{"a": "*b* \\"c\\""}', "*a* ".repeat(1000)])
    expect(parseMarkdown(text)).toBeNull();
});

test("deep nesting keeps its text", () => {
  for (const marker of ["> ", "- "])
    expect(JSON.stringify(outlineBlocks(`${marker.repeat(1000)}end`))).toContain("end");
});
