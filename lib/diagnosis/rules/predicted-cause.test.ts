import { describe, expect, it } from "vitest";
import { diagnoseAnswer } from "../diagnose-answer";
import { listRuleViews } from "../instructions/list-rule-views";
import { createTestAnswer, createTestChunk } from "../test-answer";
import { createScriptedDiagnoser, resolveAfterComplaint } from "../test-diagnoser";

const FACT = "Annual plans can be refunded in full within 14 days of purchase.";
const INVENTED = "Our Lisbon office waives the 25 euro fee.";
const REFUSAL = "Sorry, I couldn't find anything about that.";
const createChunk = (days, metadata = {}) => createTestChunk(FACT.replace("14", days), { metadata });
const createAnswer = (overrides) =>
  createTestAnswer({ question: "Can I get a refund?", answer: FACT, chunks: [createChunk(14)], ...overrides });
const runDiagnosis = (script, overrides, comment) =>
  diagnoseAnswer(createAnswer(overrides), createScriptedDiagnoser(script), comment);

describe("the threshold", () => {
  const answer = `${FACT} ${INVENTED}`;

  it("flags a claim and gives the cause its probability as confidence", async () => {
    const diagnosis = await runDiagnosis({ causes: { unsupported: 0.7, missing_context: 0.2 } }, { answer });
    expect(diagnosis).toMatchObject({ cause: "unsupported", basis: "suspected", confidence: 0.7 });
    expect(diagnosis.claims.map(({ verdict }) => verdict)).toEqual(["supported", "unsupported"]);
    expect(diagnosis.reason).toContain("Our Lisbon office");
  });

  it("leaves the claim doubtful below it, until a user complains", async () => {
    const diagnosis = await runDiagnosis({ causes: { unsupported: 0.4 } }, { answer });
    expect(diagnosis).toMatchObject({ cause: "none", confidence: 0.6, claims: [{}, { verdict: "doubtful" }] });
    const working = resolveAfterComplaint(diagnosis);
    expect(working).toMatchObject({ cause: "unsupported", reason: working.findings[0].message });
    expect(working.confidence).toBeCloseTo(0.4 / (0.4 + 0.6 * 0.15));
    expect(resolveAfterComplaint(working)).toEqual(working);
  });
});

describe("a comment", () => {
  const script = { causes: { instruction: 0.02, mismatch: 0.02 }, rules: { "Be polite.": 0.1 } };

  it.each(["instruction", "mismatch"])(
    "makes %s the working cause, and leaves the measured one",
    async (commentCause) => {
      const diagnosis = await runDiagnosis({ ...script, commentCause }, {}, "a comment");
      expect([diagnosis.cause, resolveAfterComplaint(diagnosis).cause]).toEqual(["none", commentCause]);
    },
  );

  it("leaves the cause undetermined when it points to no fault", async () => {
    const diagnosis = await runDiagnosis({ ...script, commentCause: "none" }, {}, "a comment");
    expect(resolveAfterComplaint(diagnosis)).toMatchObject({ cause: "undetermined", confidence: 0 });
  });

  it("does not change a cause that a rule found", async () => {
    const diagnosis = await runDiagnosis(
      { ...script, commentCause: "mismatch" },
      { instructions: "Use at most 5 words." },
      "old",
    );
    expect(resolveAfterComplaint(diagnosis).findings[0].kind).toBe("instruction.length");
  });
});

describe("facts outrank the prediction", () => {
  const createGold = (chunks) => ({ expected: { reference: null, chunks, route: null } });

  it.each([
    [
      "a gold chunk was seen",
      "missing_context",
      { answer: REFUSAL, ...createGold([createChunk(14)]) },
      "unsupported.refusal",
    ],
    ["nothing was retrieved", "unsupported", { chunks: [] }, "missing_context.empty"],
    [
      "the trace has a gap",
      "unsupported",
      { answer: INVENTED, gaps: [{ kind: "text_cut", spanId: "s" }] },
      "undetermined.gap",
    ],
    ["the reference agrees", "mismatch", { expected: { reference: FACT, chunks: [], route: null } }, undefined],
    [
      "a refusal is expected",
      "missing_context",
      { answer: REFUSAL, expected: { refusal: true, chunks: [] } },
      undefined,
    ],
  ])("when %s", async (_, cause, overrides, expectedKind) => {
    const { findings } = await runDiagnosis({ causes: { [cause]: 0.95 }, faulty: [0] }, overrides);
    expect(findings[0]?.kind).toBe(expectedKind);
  });

  it.each([INVENTED, REFUSAL])("when the model did not read all the evidence for %j", async (answer) => {
    const diagnosis = await runDiagnosis({ causes: { missing_context: 0.95 }, hasUnreadEvidence: true }, { answer });
    expect(diagnosis).toMatchObject({ cause: "undetermined", reason: expect.stringContaining("too long") });
    expect(diagnosis.claims.filter(({ verdict }) => verdict !== "unchecked")).toEqual([]);
  });

  it("when a count shows that a limit was kept", async () => {
    const instructions = "Use at most 50 words.";
    const script = { causes: { instruction: 0.9 }, rules: { [instructions]: 0.9 } };
    expect((await runDiagnosis(script, { instructions })).cause).toBe("none");
  });
});

it.each([
  [
    "older_edition",
    { title: "Refunds", updated: "2024-01-05" },
    createChunk(30, { title: "Refunds", updated: "2026-02-01" }),
  ],
  [
    "since_changed",
    { title: "Refunds", updated: "2024-01-05" },
    createChunk(30, { title: "News", updated: "2026-02-01" }),
  ],
  ["wrong_variant", { title: "Refunds on iOS" }, createChunk(30, { title: "Refunds on Android" })],
  ["off_question", {}, createTestChunk("Backups are encrypted on your device before upload.")],
])("names a mismatch %s from the two chunks' metadata", async (kind, metadata, correctChunk) => {
  const script = { causes: { mismatch: 0.9 }, faulty: [0], relevant: [1] };
  const { findings } = await runDiagnosis(script, { chunks: [createChunk(14, metadata), correctChunk] });
  expect(findings[0]).toMatchObject({
    kind: `mismatch.${kind}`,
    pointer: { chunk: 0, needed: { id: correctChunk.id } },
  });
});

it.each([
  ["missing_context", REFUSAL, "missing_context.refusal"],
  ["missing_context", INVENTED, "missing_context.guess"],
  ["missing_context", FACT, "missing_context.off_question"],
  ["unsupported", REFUSAL, "unsupported.refusal"],
])("describes %s in %j as %s", async (cause, answer, kind) => {
  const { findings } = await runDiagnosis({ causes: { [cause]: 0.9 }, relevant: [0] }, { answer });
  expect(findings[0]).toMatchObject({ kind, message: expect.stringMatching(/^.{30,220}\.$/) });
});

it("lists each predicted rule with its state, and keeps later causes as findings", async () => {
  const rules = { "Never discuss refunds.": 0.95, "Be warm.": 0.01, "Sound confident.": 0.4 };
  const answer = createAnswer({ answer: `${FACT} ${INVENTED}`, instructions: Object.keys(rules).join("\n") });
  const diagnosis = await diagnoseAnswer(answer, createScriptedDiagnoser({ causes: { unsupported: 0.9 }, rules }));
  expect(diagnosis.findings.map(({ kind }) => kind)).toEqual(["unsupported.claim", "instruction.forbidden_topic"]);
  expect(listRuleViews(answer, diagnosis).map(({ state }) => state)).toEqual(["broken", "kept", "unchecked"]);
});

it("proves a counted violation only for a team's own rule", async () => {
  const rule = "Use at most 5 words.";
  const diagnoses = [await runDiagnosis({}, { instructions: rule }), await runDiagnosis({}, { teamRules: [rule] })];
  expect(diagnoses.map(({ basis }) => basis)).toEqual(["suspected", "proven"]);
});

it("finds the part of a double question that the answer leaves out", async () => {
  const other = "Backups are encrypted on your device before upload.";
  const overrides = {
    question: "Can I get a refund? Are backups encrypted?",
    chunks: [createChunk(14), createTestChunk(other)],
  };
  const listKinds = async (answer) =>
    (await runDiagnosis({ relevant: [0, 1] }, { ...overrides, answer })).findings.map(({ kind }) => kind);
  expect([await listKinds(FACT), await listKinds(`${FACT} ${other}`)]).toEqual([["partial_answer"], []]);
});

it("finds a needed chunk in the middle of a long context", async () => {
  const filler = Array.from({ length: 6 }, (_, index) =>
    createTestChunk(`Gadget ${index} ships in crate ${index + 500}. `.repeat(90)),
  );
  const listKinds = async (index) => {
    const overrides = { answer: REFUSAL, chunks: filler.toSpliced(index, 0, createChunk(14)) };
    return (await runDiagnosis({ causes: { unsupported: 0.9 }, relevant: [index] }, overrides)).findings.map(
      ({ kind }) => kind,
    );
  };
  expect(await listKinds(3)).toContain("lost_in_middle");
  expect(await listKinds(0)).not.toContain("lost_in_middle");
});
