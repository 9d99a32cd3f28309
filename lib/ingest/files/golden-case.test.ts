import { expect, it } from "vitest";
import { toGoldenCase } from "./golden-case";

const question = "Refund?";

it.each([{ editedAt: "2027-01-05T10:00:01.123Z" }, { "Edited at": "2027-01-05 15:30:01.123+05:30" }])(
  "reads the edit time of %j",
  (metadata) => {
    expect(toGoldenCase({ question, metadata })).toEqual({ question, editedAt: "2027-01-05T10:00:01.123Z" });
  },
);

it("keeps an editedAt that is not a time as metadata", () => {
  const metadata = { editedAt: "last spring" };
  expect(toGoldenCase({ question, metadata })).toEqual({ question, metadata });
});
