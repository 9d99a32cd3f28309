import { expect, it } from "vitest";
import { parseRow } from "./row";

it("reads a comment column as the user's comment only in a row with a vote", () => {
  expect(parseRow({ question: "Why?", feedback: "👎", "User comment": "Out of date" })).toMatchObject({
    feedback: [{ rating: "down", comment: "Out of date" }],
  });
  expect(parseRow({ question: "Why?", comment: "Ask legal" })).toMatchObject({
    feedback: [],
    metadata: { comment: "Ask legal" },
  });
});

it.each(["Up.", "ｕｐ"])("reads %s as a vote, not as a comment", (feedback) => {
  expect(parseRow({ question: "Why?", feedback }).feedback).toEqual([{ rating: "up" }]);
});
