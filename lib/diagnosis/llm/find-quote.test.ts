import { expect, it } from "vitest";
import { createQuoteFinder } from "./find-quote";

it.each([
  ["Plans can be **refunded** in full.", "“Refunded in  full”", "refunded** in full"],
  ["Refunds take 14 days, and 30 abroad.", "Refunds take … 30 abroad", "Refunds take 14 days, and 30 abroad"],
  ["退款将在１４天内退回原卡。", "14天内退回", "１４天内退回"],
  ["คืนเงินภายในสิบสี่วันทำการ", "ภายในสิบสี่วัน", "ภายในสิบสี่วัน"],
  ["환불은 14일 이내에 됩니다".normalize("NFD"), "14일 이내에", "14일 이내에".normalize("NFD")],
  ["Le délai est écoulé.".normalize("NFD"), "délai est écoulé", "délai est écoulé".normalize("NFD")],
  ["يتم رد المبلغ خلال ١٤ يوما", "خلال ١٤ يوما", "خلال ١٤ يوما"],
  [
    "It is [paid](https://example.com/pay) in 14&nbsp;days.",
    "paid in 14 days",
    "paid](https://example.com/pay) in 14&nbsp;days",
  ],
  ['{"text": "R\\u00fcckgabe\\nsofort"}', "Rückgabe sofort", "R\\u00fcckgabe\\nsofort"],
  ["Refunds within 60 days.", "within 6", null],
  ["It costs 1.5 euros.", "costs 15 euros", null],
  ["Refunds take 14 days.", "14 days … Refunds", null],
  ["Refunds take 14 days.", "...", null],
  ["Refunds take 14 days.", "a", null],
])("in %j, the quote %j is %j", (text, quote, expected) => {
  const range = createQuoteFinder(text)(quote);
  expect(range && text.slice(range.start, range.end)).toBe(expected);
});
