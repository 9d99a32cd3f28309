import { expect, test } from "vitest";
import { NO_CORRECTIONS } from "./no-corrections";
import { resolveCause } from "./resolve-cause";
import { createUndeterminedDiagnosis } from "./undiagnosed";

const buildFinding = (kind) => ({ kind, message: kind, basis: "suspected", pointer: {} });
const buildDiagnosis = (cause, overrides) => ({
  ...createUndeterminedDiagnosis(cause),
  cause,
  findings: cause === "none" ? [] : [buildFinding(cause)],
  ...overrides,
});
const buildLookup = (kind) => ({ finding: buildFinding(kind) });
const buildReview = (cause, overrides) => ({ cause, note: null, corrections: NO_CORRECTIONS, ...overrides });
const THUMBS_DOWN = [{ rating: "down" }];

test("an LLM verdict, a complaint, a look-up and a review each change the cause", () => {
  const suspicion = { ...buildFinding("unsupported.claim"), confidence: 0.6 };
  const measured = buildDiagnosis("none");
  const llmVerdict = { result: { cause: "instruction" }, diagnosis: buildDiagnosis("instruction", { suspicion }) };
  const lookup = buildLookup("mismatch.older_edition");
  const review = buildReview("route");
  const causes = [
    { measured },
    { measured, llmVerdict },
    { measured, llmVerdict, feedback: THUMBS_DOWN },
    { measured, llmVerdict, lookup },
    { measured, llmVerdict, lookup, feedback: THUMBS_DOWN, review },
  ].map((inputs) => resolveCause(inputs).cause);
  expect(causes).toEqual(["none", "instruction", "unsupported", "mismatch", "route"]);
});

test("a complaint does not displace the cause that a look-up found", () => {
  const measured = buildDiagnosis("none", { suspicion: { ...buildFinding("unsupported.claim"), confidence: 0.6 } });
  const lookup = buildLookup("missing_context.not_retrieved");
  expect(resolveCause({ measured, lookup, feedback: THUMBS_DOWN }).cause).toBe("missing_context");
});

test.each([
  ["error", "error"],
  ["mismatch", "mismatch"],
  ["unsupported", "missing_context"],
  ["undetermined", "missing_context"],
])("a look-up that finds missing context turns %s into %s", (cause, expected) => {
  const lookup = buildLookup("missing_context.not_retrieved");
  const { diagnosis } = resolveCause({ measured: buildDiagnosis(cause), lookup });
  expect(diagnosis.cause).toBe(expected);
  expect(diagnosis.findings).toContain(lookup.finding);
});

test("a review proves the cause, and replaces the reason only where it contradicts it", () => {
  const measured = buildDiagnosis("unsupported");
  const resolveReview = (cause, overrides) =>
    resolveCause({ measured, review: buildReview(cause, { note: "note", ...overrides }) });
  expect(resolveReview("unsupported")).toMatchObject({ basis: "proven", reason: measured.reason });
  expect(resolveReview("unsupported", { corrections: { claims: [{ verdict: "supported" }] } }).reason).toBe("note");
  expect(resolveReview("none")).toMatchObject({ cause: "none", reason: "note", flagged: true, diagnosis: measured });
});

test("a comment with no rating flags the answer and leaves its cause", () => {
  const measured = buildDiagnosis("none");
  expect(resolveCause({ measured, feedback: [{ rating: null }] })).toMatchObject({ cause: "none", flagged: true });
  expect(resolveCause({ measured, feedback: [{ rating: "up" }] }).flagged).toBe(false);
});
