import { expect, it } from "vitest";
import { getCauseName, isPlainRefusal } from "./cause-names";

it.each([
  [["unsupported.refusal"], "Needless refusal"],
  [["unsupported.claim"], "Unsupported claim"],
  [["missing_context.refusal", "unsupported.claim"], "Unsupported claim"],
])("a refusal with the cause unsupported and the findings %j is named %s", (kinds, expectedName) => {
  const diagnosis = { outcome: "refusal", findings: kinds.map((kind) => ({ kind })) };
  expect(getCauseName("unsupported", isPlainRefusal(diagnosis))).toBe(expectedName);
});
