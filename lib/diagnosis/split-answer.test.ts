import * as fc from "fast-check";
import { expect, it } from "vitest";
import { getDiagnosedText, splitAnswer } from "./split-answer";
import { createTestAnswer } from "./test-answer";

const listSpans = (answer) => splitAnswer(answer).map(({ start, end }) => answer.slice(start, end));

it.each([
  [
    "Dr. Okafor charges approx. $4.50, e.g. Monday. Visits are short.",
    ["Dr. Okafor charges approx. $4.50, e.g. Monday.", "Visits are short."],
  ],
  [
    "Plans renew yearly. [1] Cards are charged [2][3]. Done deals stay.",
    ["Plans renew yearly. [1]", "Cards are charged [2][3].", "Done deals stay."],
  ],
  [
    "Do this:\n1. Open **Settings**\n2) Pick Billing\n- keep the receipt",
    ["Do this:", "Open **Settings**", "Pick Billing", "keep the receipt"],
  ],
  ["| Plan | Price |\n| --- | --- |\n| Team | $12 |", ["Plan | Price |", "Team | $12 |"]],
  [
    "Run this.\n```sh\nnpm install a. B\n```\nThen restart.",
    ["Run this.", "```sh\nnpm install a. B\n```", "Then restart."],
  ],
  ["😀 Plans renew yearly.\r\n𝒳 marks billing.", ["😀 Plans renew yearly.", "𝒳 marks billing."]],
  ['{"answer": "Plans renew yearly.", "confidence": 0.9}', ["Plans renew yearly.", '"confidence": 0.9']],
  ['{"plan": {"price": "$9", "seats": [1, 5]}, "note": null}', ['"price": "$9"', '"seats": [1, 5']],
  ['{"answer": "退款需要五天。"}', ["退款需要五天。"]],
  [
    '```json\n{"days": 30}\n```\nIt is "free" too.\n```sh\nrun\n```',
    ['"days": 30', 'It is "free" too.', "```sh\nrun\n```"],
  ],
  [
    "Remove the `<think>` tag. Keep what follows `</think>` only.",
    ["Remove the `<think>` tag.", "Keep what follows `</think>` only."],
  ],
  ["退款需要五天。发票每月开具。", ["退款需要五天。", "发票每月开具。"]],
])("splits %j", (answer, expected) => {
  expect(listSpans(answer)).toEqual(expected);
});

it.each([
  ["<think>Look at billing.</think>\nPlans renew yearly.", null],
  ["Look at billing.</think>\nPlans renew yearly.", null],
  ["A notice.\nPlans renew yearly.\n\nCall 555 0199.", "Plans renew yearly."],
])("diagnoses only the model's reply in %j, at its own offset", (answer, reply) => {
  const text = getDiagnosedText(createTestAnswer({ answer, reply }));
  expect([text.trim(), text.indexOf("Plans")]).toEqual(["Plans renew yearly.", answer.indexOf("Plans")]);
});

it("gives spans that are in order, disjoint and well formed, for any text", async () => {
  const piece = fc.oneof(
    fc.constantFrom(". ", "\n", "\r\n", "- ", "1. ", "**", "```", "|", " [1]", "? ", ":", " ", "。", "e.g. ", "😀"),
    fc.constantFrom(
      "Plans renew yearly",
      "I don't know",
      ", but ",
      "Source: x",
      '{"a": "',
      '{"b": 1, ',
      "}",
      '"',
      "<think>",
      "30 days",
    ),
    fc.string({ unit: "grapheme", maxLength: 6 }),
  );
  await fc.assert(
    fc.property(fc.array(piece, { maxLength: 30, size: "max" }), (pieces) => {
      const answer = pieces.join("");
      let previous = 0;
      for (const { start, end } of splitAnswer(answer)) {
        const text = answer.slice(start, end);
        expect(start).toBeGreaterThanOrEqual(previous);
        expect(text).toHaveLength(end - start);
        expect(text).toMatch(/\S/);
        expect(text.isWellFormed()).toBe(true);
        previous = end;
      }
      for (const claim of listSpans(answer)) expect(claim).toMatch(/[\p{L}\p{N}]/u);
    }),
    { seed: 7, numRuns: 1000 },
  );
});
