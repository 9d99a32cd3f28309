import { expect, test } from "vitest";
import { removeUrlSignature } from "./signed-url";

test.each([
  ["?sv=2024-11-04&st=2026-01-01&se=2026-01-02&sr=b&sp=r&skoid=1&sig=‹credential›", ""],
  ["?X-Amz-Date=20260101T000000Z&X-Amz-Expires=60&versionId=3&X-Amz-Signature=9f86", "?versionId=3"],
  ["?AWSAccessKeyId=‹credential›&Expires=1790000000&Signature=abc", ""],
  ["?Expires=1790000000&Key-Pair-Id=K2&Signature=abc#page=2", "#page=2"],
  ["?id=42&token=abc", "?id=42"],
  ["?id=42&sp=2&expires=1", "?id=42&sp=2&expires=1"],
])("the query %s becomes '%s'", (query, expected) => {
  expect(removeUrlSignature(`https://example.com/a.pdf${query}`)).toBe(`https://example.com/a.pdf${expected}`);
});
