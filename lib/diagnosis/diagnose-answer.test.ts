import { describe, expect, it } from "vitest";
import { lexicalDiagnoser } from "@/lib/diagnosis/lexical/lexical-diagnoser";
import { diagnoseAnswer } from "./diagnose-answer";
import { createTestAnswer, createTestChunk } from "./test-answer";
import { createScriptedDiagnoser, resolveAfterComplaint } from "./test-diagnoser";

const SUPPORTED_CLAIM = "Annual plans can be refunded in full within 30 days of purchase.";
const INVENTED_CLAIM = "Our Lisbon office also waives the 25 euro fee.";
const REFUSAL = "Sorry, I couldn't find anything about that.";
const refunds = createTestChunk(`${SUPPORTED_CLAIM} Later requests are paid as account credit.`, { id: "refunds" });
const files = createTestChunk("Deleted files are kept for 45 days. Restore them from the Timeline.", { id: "files" });
const base = { question: "Can I get a refund on an annual plan?", answer: SUPPORTED_CLAIM, chunks: [files, refunds] };
const createExpected = (overrides) => ({ expected: { reference: null, chunks: [refunds], route: null, ...overrides } });

const runDiagnosis = (overrides) => diagnoseAnswer(createTestAnswer({ ...base, ...overrides }), lexicalDiagnoser);
const getFirstFindingKind = async (overrides) => (await runDiagnosis(overrides)).findings[0]?.kind ?? "none";

describe("claims", () => {
  it("supports a claim with a quote from a retrieved chunk", async () => {
    const { cause, outcome, claims } = await runDiagnosis({ answer: `Here is what I found. ${SUPPORTED_CLAIM}` });
    expect([cause, outcome]).toEqual(["none", "checked"]);
    expect(claims).toMatchObject([
      { start: 22, verdict: "supported", evidence: { chunk: 1, start: 0, end: SUPPORTED_CLAIM.length } },
    ]);
  });

  it("does not let a courtesy in another language leave a copied answer undetermined", async () => {
    const fact = "Los archivos eliminados permanecen 30 días en la papelera de tu cuenta.";
    const diagnoseSpanishAnswer = (prefix) =>
      runDiagnosis({ question: "¿Y mis archivos?", answer: `${prefix} ${fact}`, chunks: [createTestChunk(fact)] });
    expect(await diagnoseSpanishAnswer("¡Hola, gracias por escribirnos!")).toMatchObject({
      cause: "none",
      claims: [{ verdict: "supported" }],
    });
    expect((await diagnoseSpanishAnswer("La recuperación cuesta 5 euros por archivo.")).cause).toBe("undetermined");
  });

  it("checks the text after a JSON reply and its values, but not its confidence", async () => {
    const json = JSON.stringify({ answer: SUPPORTED_CLAIM, confidence: 0.9 });
    expect(await runDiagnosis({ answer: json })).toMatchObject({ cause: "none", claims: [{ verdict: "supported" }] });
    expect((await runDiagnosis({ answer: `${json}\n${INVENTED_CLAIM}` })).cause).toBe("unsupported");
    const { claims } = await runDiagnosis({ answer: JSON.stringify({ answer: SUPPORTED_CLAIM, refund_days: 99 }) });
    expect(claims.map(({ verdict }) => verdict === "supported")).toEqual([true, false]);
  });

  it("does not read an index or a status code from a chunk as a citation", async () => {
    const text = "The status is at index 7 of the row, and is 429 after too many requests.";
    for (const answer of ["The status is in row[7].", "The status after too many requests is [429]."])
      expect(await getFirstFindingKind({ question: "Status?", answer, chunks: [createTestChunk(text)] })).toBe("none");
  });

  it("points at an added invented claim", async () => {
    const { cause, reason, findings } = await runDiagnosis({ answer: `${SUPPORTED_CLAIM} ${INVENTED_CLAIM}` });
    expect(cause).toBe("unsupported");
    expect(reason).toContain("“Our Lisbon office also waives the 25 euro fee”");
    expect(findings[0].pointer.text.start).toBe(SUPPORTED_CLAIM.length + 1);
  });

  it("takes support from a tool's result", async () => {
    const toolResults = [
      { name: "order", input: "", text: '{"order": 4417, "status": "shipped", "carrier": "Parcelo"}' },
    ];
    const { cause, claims } = await runDiagnosis({
      answer: "Order 4417 shipped with Parcelo.",
      retrieval: "skipped",
      chunks: [],
      toolResults,
    });
    expect([cause, claims[0].verdict]).toEqual(["none", "supported"]);
  });

  it("does not flag a sentence from the prompt or an earlier turn", async () => {
    const answer = `${SUPPORTED_CLAIM} ${INVENTED_CLAIM}`;
    expect(await getFirstFindingKind({ answer, instructions: `Mention this. ${INVENTED_CLAIM}` })).toBe("none");
    expect(await getFirstFindingKind({ answer, history: [{ role: "assistant", text: INVENTED_CLAIM }] })).toBe("none");
  });

  it("uses only the part of a truncated chunk that is in the prompt as support", async () => {
    const chunks = [files, { ...refunds, inPrompt: false }];
    expect(await getFirstFindingKind({ chunks })).toBe("missing_context.cut");
    const { claims } = await runDiagnosis({ chunks, prompt: [{ role: "user", text: `Context: ${SUPPORTED_CLAIM}` }] });
    expect(claims[0]).toMatchObject({ verdict: "supported", evidence: { chunk: 1 } });
  });
});

describe("states that must not be reported as a good answer", () => {
  it("distinguishes a refusal, no claims, and an unchecked language", async () => {
    expect((await runDiagnosis({ answer: REFUSAL })).outcome).toBe("refusal");
    expect((await runDiagnosis({ answer: "Which plan are you on?" })).outcome).toBe("no_claims");
    expect(
      await runDiagnosis({ answer: "Los planes anuales se pueden reembolsar después de la compra." }),
    ).toMatchObject({
      outcome: "unchecked",
      cause: "undetermined",
    });
  });

  it("distinguishes empty retrieval from unrecorded retrieval, and supports no claim in either", async () => {
    expect(await runDiagnosis({ chunks: [] })).toMatchObject({
      cause: "missing_context",
      basis: "proven",
      claims: [{ verdict: "unsupported" }],
    });
    expect(await runDiagnosis({ chunks: [], retrieval: "unrecorded" })).toMatchObject({
      cause: "undetermined",
      claims: [{ verdict: "unchecked" }],
    });
  });

  it("names the step that dropped every chunk", async () => {
    const { reason } = await runDiagnosis({ answer: REFUSAL, chunks: [], dropped: [{ ...files, droppedBy: "grade" }] });
    expect(reason).toMatch(/^Every chunk was retrieved but dropped by the grader/);
  });

  it("reports no unsupported claim or missing context if the trace has a gap", async () => {
    const gaps = [{ kind: "text_cut", spanId: "s" }];
    for (const answer of [`${SUPPORTED_CLAIM} ${INVENTED_CLAIM} [9]`, REFUSAL]) {
      expect(await getFirstFindingKind({ answer, gaps, chunks: [files], ...createExpected() })).toBe(
        "undetermined.gap",
      );
    }
    expect(await getFirstFindingKind({ gaps })).toBe("none");
  });
});

describe("causes", () => {
  const error = { spanId: "s", name: "chat", message: "429 rate limit" };
  const createFailure = (blocked) => ({ error: { ...error, blocked }, retrieval: "unrecorded", chunks: [] });
  const skipped = { retrieval: "skipped", chunks: [] };
  const createDroppedCase = (droppedBy) => ({ answer: REFUSAL, chunks: [files], dropped: [{ ...refunds, droppedBy }] });
  const wrongChunk = createTestChunk("Annual plans can be refunded in full within 14 days of purchase.");

  it.each([
    ["error", { answer: null, error }],
    ["recovered_error", { error }],
    ["error", { ...createFailure("search"), answer: REFUSAL }],
    ["error", { ...createFailure("model"), answer: "Our assistant is taking a break." }],
    ["error", { error: createFailure("other").error, answer: `I couldn't look up your plan. ${SUPPORTED_CLAIM}` }],
    [
      "recovered_error",
      { error: createFailure("other").error, answer: `${SUPPORTED_CLAIM} If the page hangs, try again.` },
    ],
    ["missing_context.failed_step", createFailure("search")],
    ["undetermined.cancelled", { answer: null, error: { ...error, cancelled: true } }],
    ["undetermined.waiting", { answer: null, finishReason: "tool_calls", stages: [{ kind: "generate" }] }],
    ["error.step_limit", { answer: null, finishReason: "tool_calls", stages: [{ kind: "tool" }] }],
    ["replaced_reply", { answer: "I can't help with that.", reply: SUPPORTED_CLAIM }],
    ["missing_context.refusal", { answer: '{"answer": null}', chunks: [files] }],
    ["unsupported.citation", { reply: JSON.stringify({ answer: SUPPORTED_CLAIM, citations: [7] }) }],
    ["error.empty_reply", { answer: "" }],
    ["missing_context.rewrite", { answer: REFUSAL, chunks: [files], query: "restore deleted files" }],
    ["missing_context.refusal", { answer: REFUSAL, chunks: [files], query: "annual subscription repayment" }],
    ["route.wrong", { route: "sales", ...createExpected({ route: "billing" }) }],
    ["route.skipped_retrieval", skipped],
    [
      "mismatch.wrong_chunk",
      { answer: wrongChunk.text, chunks: [wrongChunk, refunds], ...createExpected({ reference: "Within 30 days." }) },
    ],
    ["missing_context.not_retrieved", { answer: null, chunks: [files], ...createExpected() }],
    ["missing_context.rerank", { ...createDroppedCase("rerank"), ...createExpected() }],
    ["missing_context.grade", createDroppedCase("grade")],
    ["missing_context.refusal", { answer: REFUSAL, chunks: [files] }],
    ["missing_context.guess", { chunks: [files] }],
    ["unsupported.citation", { answer: `${SUPPORTED_CLAIM} [3]` }],
    ["undetermined.no_answer", { answer: null }],
    [
      "gold_missed",
      createExpected({
        reference: SUPPORTED_CLAIM,
        chunks: [createTestChunk("Our money-back promise lasts a month.")],
      }),
    ],
  ])("finds %s and says so in one short sentence", async (kind, overrides) => {
    const { findings } = await runDiagnosis(overrides);
    expect(findings[0].kind).toBe(kind);
    expect(findings[0].message).toMatch(/^.{30,220}\.$/);
  });

  it.each([
    [
      "a greeting",
      { ...skipped, question: "Good morning!", answer: "Good morning! I answer questions about Larkspur backups." },
    ],
    ["thanks", { question: "thanks, that worked", answer: "Glad to hear it! Enjoy the rest of your day.", chunks: [] }],
    ["an off-topic question, declined", { question: "Who won the cup?", answer: "I can only help with Larkspur." }],
    [
      "a refusal that the reference shares",
      { answer: REFUSAL, chunks: [], ...createExpected({ reference: "I don't know.", chunks: [] }) },
    ],
    ["a question back to the user", { answer: "I'm not sure which plan you mean. Which one do you have?" }],
    ["a hand-off", { answer: "I'm transferring you to a member of our billing team now." }],
    [
      "a footer that the application added",
      { answer: `${SUPPORTED_CLAIM}\n\nFor more help call 555 0199.`, reply: SUPPORTED_CLAIM },
    ],
    ["reasoning whose tag the template opened", { answer: `Rivals give 90 days, I think.</think>${SUPPORTED_CLAIM}` }],
    [
      "citations beside the answer",
      { instructions: "Cite your sources.", reply: JSON.stringify({ answer: SUPPORTED_CLAIM, citations: [2] }) },
    ],
    ["a real citation and an array index", { answer: `${SUPPORTED_CLAIM} [2] \`plans[7]\`` }],
    [
      "a retrieval-only run that found the gold chunk under a new id",
      { answer: null, chunks: [{ ...refunds, id: "new" }], ...createExpected() },
    ],
  ])("finds nothing wrong with %s", async (_, overrides) => {
    expect((await runDiagnosis(overrides)).cause).toBe("none");
  });

  it("puts the earliest stage first and keeps the rest as findings", async () => {
    const { findings } = await runDiagnosis({
      answer: `${SUPPORTED_CLAIM} ${INVENTED_CLAIM}`,
      instructions: "Use at most 5 words.",
      route: "a",
      ...createExpected({ route: "b" }),
    });
    expect(findings.map(({ kind }) => kind)).toEqual(["route.wrong", "unsupported.claim", "instruction.length"]);
  });
});

describe("near-duplicate chunks", () => {
  const createEdition = (days, metadata) =>
    createTestChunk(`Annual plans can be refunded in full within ${days} days of purchase.`, { metadata });
  const getKindForEditions = (usedMetadata, otherMetadata, overrides) =>
    getFirstFindingKind({
      answer: createEdition(14).text,
      chunks: [createEdition(14, usedMetadata), createEdition(30, otherMetadata)],
      ...overrides,
    });

  it.each([
    [
      { title: "Refunds", updated: "2024-01-05" },
      { title: "Refunds", updated: "2026-02-01" },
    ],
    [{ last_modified: "March 3, 2026" }, { last_modified: "June 1, 2026" }],
    [
      { updated_by: "hr", updated_at: "2026-01-05" },
      { updated_by: "hr", updated_at: "2026-02-01" },
    ],
    [{ last_update: "20.01.2026" }, { last_update: "03/25/2026" }],
    [{ file: { ModDate: "D:20260120093000Z" } }, { modified: 1775001600.5 }],
    [{ source: "docs/refunds-v1.9.pdf" }, { source: "docs/refunds-v1.10.pdf" }],
    [{ title: "Refunds (2023 edition)" }, { title: "Refunds (2025 edition)" }],
    [{ title: "Refunds", status: "archived" }, { title: "Refunds" }],
  ])("sees that %j is older than %j", async (older, newer) => {
    expect(await getKindForEditions(older, newer)).toBe("mismatch.older_edition");
    expect(await getKindForEditions(newer, older)).toBe("none");
  });

  it("flags a draft or expired chunk, unless all chunks have that status", async () => {
    const getKindWithOtherStatus = (status, overrides) =>
      getFirstFindingKind({
        answer: createEdition(14).text,
        chunks: [createEdition(14, { status: "Draft" }), { ...files, metadata: { status } }],
        ...overrides,
      });
    expect(await getKindWithOtherStatus("published")).toBe("mismatch.withdrawn");
    expect(await getKindWithOtherStatus("draft")).toBe("none");
    const getKindWithExpiry = (expires) =>
      getFirstFindingKind({ answer: createEdition(14).text, chunks: [createEdition(14, { expires }), files] });
    expect([await getKindWithExpiry("2026-03-31"), await getKindWithExpiry("2026-12-31")]).toEqual([
      "mismatch.withdrawn",
      "none",
    ]);
  });

  it("finds the newer edition among dropped chunks", async () => {
    const newer = { ...createEdition(30, { updated: "2026-05-01" }), droppedBy: "rerank" };
    const { findings } = await runDiagnosis({
      answer: createEdition(14).text,
      chunks: [createEdition(14, { updated: "2023-05-01" })],
      dropped: [newer],
    });
    expect(findings[0]).toMatchObject({
      kind: "mismatch.older_edition",
      pointer: { chunk: 0, needed: { id: newer.id } },
    });
  });

  it("does not flag an old edition that was requested, is still valid, or is for another country", async () => {
    expect(
      await getKindForEditions({ year: 2023 }, { year: 2026 }, { question: "What was the refund rule in 2023?" }),
    ).toBe("none");
    expect(await getKindForEditions({ effective: "2024-01-01" }, { effective: "2027-01-01" })).toBe("none");
    expect(await getKindForEditions({ year: 2023, country: "UK" }, { year: 2026, country: "US" })).toBe("none");
    expect(await getKindForEditions({ year: 2023, plan: ["Free"] }, { year: 2026, plan: ["Pro"] })).toBe("none");
  });

  it("does not flag an earlier item of a series if the model rules a mismatch out", async () => {
    const chunks = [createEdition(14, { date: "2026-06-01" }), createEdition(30, { date: "2026-07-01" })];
    const getCause = async (mismatch) =>
      (
        await diagnoseAnswer(
          createTestAnswer({ ...base, answer: chunks[0].text, chunks }),
          createScriptedDiagnoser({ causes: { mismatch } }),
        )
      ).cause;
    expect([await getCause(0.01), await getCause(0.2)]).toEqual(["none", "mismatch"]);
  });
});

describe("a complaint", () => {
  it("does not change a proven cause", async () => {
    const diagnosis = await runDiagnosis({ chunks: [] });
    expect(resolveAfterComplaint(diagnosis)).toEqual(diagnosis);
  });

  it("is undetermined when nothing is found, and keeps saying which evidence is missing", async () => {
    expect(resolveAfterComplaint(await runDiagnosis({}))).toMatchObject({
      cause: "undetermined",
      reason: expect.stringContaining("no check found a fault"),
    });
    expect(resolveAfterComplaint(await runDiagnosis({ answer: null })).reason).toContain("No answer was recorded");
  });
});
