import { expect, test } from "vitest";
import * as z from "zod";
import { applyFieldLabels } from "./field-labels";
import { getErrorMessage } from "./error-message";

test.each([
  [z.string(), undefined, "Missing field `name`"],
  [z.enum(["up", "down"]), undefined, "Missing field `name`"],
  [z.string(), 5, "Invalid field `name`: must be a string"],
  [z.string().min(1), "", "Invalid field `name`: must not be empty"],
  [z.enum(["up", "down"]), "left", "Invalid field `name`: must be one of up, down"],
  [z.iso.date(), "31/3", "Invalid field `name`: must be a date such as 2026-03-31"],
  [z.string().regex(/^a+$/), "b", "Invalid field `name`: must be a match for /^a+$/"],
  [z.string().max(1, "Too long for us"), "ab", "Invalid field `name`: Too long for us"],
  [
    z.array(z.object({ role: z.int() })),
    [{ role: 1 }, { role: 1.5 }],
    "Invalid field `name[1].role`: must be an integer",
  ],
])("names the field and the violated constraint (%#)", (schema, name, expected) => {
  expect(getErrorMessage(z.object({ name: schema }).safeParse({ name }).error)).toBe(expected);
});

test("replaces field paths with a form's labels", () => {
  const schema = z.object({ patterns: z.array(z.string().max(3)), days: z.number().positive(), name: z.string() });
  const message = getErrorMessage(schema.safeParse({ patterns: ["a", "long"], days: 0 }).error);
  expect(applyFieldLabels(message, { patterns: "Patterns", days: "Days" })).toBe(
    "Invalid field “Patterns”, item 2: must have at most 3 characters; Invalid field “Days”: must be greater than 0; Missing field `name`",
  );
});
