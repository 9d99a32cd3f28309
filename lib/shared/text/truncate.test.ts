import { expect, test } from "vitest";
import { truncateText } from "./truncate";

test.each([
  ["exactly 10", "end", "exactly 10"],
  ["one two, three", "end", "one two, …"],
  ["one two, three", "word", "one two…"],
  ["a unbrokenword", "word", "a unbroke…"],
  ["release-2027-01-31", "middle", "relea…1-31"],
  ["12345678😀9", "end", "12345678…"],
  ["😀".repeat(10), "middle", "😀".repeat(10)],
])("truncates %s at the %s", (text, cutAt, expected) => {
  expect(truncateText(text, 10, cutAt)).toBe(expected);
});
