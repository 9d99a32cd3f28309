import { expect, it } from "vitest";
import { classifySpans } from "./classify-spans";

const ROW = "The Team plan | costs $12 a month";

it.each([
  [`| ${ROW} |\n| --- | ---: |\n| ${ROW} |`, ["no_claim", "claim"]],
  [`${ROW}\r\n:-|-\r\n${ROW}`, ["no_claim", "claim"]],
  [`${ROW}\n---\n${ROW}`, ["claim", "claim"]],
  [`| ${ROW} |\n| - | 5 |`, ["claim", expect.any(String)]],
])("only the header row of a table is never a claim in %j", (text, expectedTypes) => {
  expect(classifySpans(text).map(({ type }) => type)).toEqual(expectedTypes);
});
