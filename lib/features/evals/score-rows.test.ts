import { expect, it, vi } from "vitest";
import { parseRow } from "@/lib/ingest/files/row";
import { containsFact } from "./case-checks";
import { pairCases } from "./pair-cases";
import { scoreRows } from "./score-rows";
import { summarizeResults } from "@/lib/pipeline/views/eval-summary";

vi.stubEnv("RAGCAUSE_MODELS", "off");

const REFUND = "You can get a full refund within 14 days of buying an annual plan.";
const TRASH = "Deleted files stay in the trash for 30 days.";
const answered = { answer: REFUND, chunks: [REFUND] };
const createChunks = (...names) => names.map((id) => ({ id, text: "Some text" }));

async function scoreTestRows(...rows) {
  const results = [];
  for await (const { result } of scoreRows(
    rows.map((row) => parseRow({ question: "How long do I have to get a refund?", ...row })),
    5,
  ))
    results.push(result);
  return results;
}

it.each([
  ["ids", { chunks: createChunks("a", "b"), goldChunkIds: ["b", "z", "b"] }, 0.5, 0.5],
  ["numbers as ids", { chunks: createChunks(1, 2), goldChunkIds: [2] }, 1, 0.5],
  ["bare ids", { chunks: ["a", "b"], goldChunkIds: ["b"] }, 1, 0.5],
  ["a repeated id", { chunks: createChunks("a", "a", "b"), goldChunkIds: ["a", "z"] }, 0.5, 1],
  ["texts", { chunks: [TRASH, REFUND.toUpperCase()], goldChunks: [REFUND] }, 1, 0.5],
  ["an excerpt", { chunks: [`${TRASH}\n${REFUND}`], goldChunks: ["a full refund within 14 days"] }, 1, 1],
  ["a text with another figure", { chunks: [REFUND.replace("14", "114")], goldChunks: [REFUND] }, 0, 0],
  ["a text under a new id", { chunks: [{ id: "new", text: REFUND }], goldChunks: [{ id: "old", text: REFUND }] }, 1, 1],
  ["ids beside their texts", { chunks: [REFUND], goldChunkIds: ["r", "t"], goldChunks: [REFUND, TRASH] }, 0.5, 1],
  ["a rank below k", { chunks: createChunks(..."abcdef".split("")), goldChunkIds: ["f"] }, 0, 0],
  ["an empty retrieval", { chunks: [], goldChunkIds: ["a"] }, 0, 0],
])("scores gold given as %s", async (_, row, recall, mrr) => {
  expect(await scoreTestRows(row)).toMatchObject([
    { retrieval: { recall, mrr }, status: recall ? "passed" : "failed" },
  ]);
});

it.each([
  [{ mustInclude: ["14 days"], mustNotInclude: ["4 days"], reference: "Two weeks." }, "passed", "none"],
  [{ mustInclude: ["Settings"] }, "failed", "missing_context"],
  [{ mustNotInclude: ["14 DAYS"] }, "failed", "mismatch"],
  [{ reference: "Within 30 days." }, "failed", "none"],
  [{ expectRefusal: "yes" }, "failed", "instruction"],
  [{ expectRefusal: true, answer: "I don't have that information." }, "passed", "none"],
  [{ expectedRoute: "billing", route: "files" }, "failed", "route"],
  [{ expectedRoute: "billing" }, "unjudged", "none"],
  [{ expected_tools: [{ name: "orders" }], tools_called: [] }, "failed", "route"],
  [{ chunks: null }, "unjudged", "undetermined"],
  [{ chunks: null, mustInclude: "14 days" }, "passed", "undetermined"],
  [{ answer: null, error: "No reply." }, "errored", "error"],
  [{ error: "A remark of the team's." }, "passed", "none"],
  [{ feedback: "down" }, "passed", "none"],
])("judges an answer against %j", async (row, status, measured) => {
  expect(await scoreTestRows({ ...answered, ...row })).toMatchObject([{ status, measured }]);
});

it("finds a fact as whole words and numbers", () => {
  const text = "It’s **€9.50** for 1,000 files.\nNot  refunded. 十四天内退款";
  expect(["it's €9.50", "not refunded", "1,000", "退款"].filter((fact) => !containsFact(text, fact))).toEqual([]);
  expect(["€9", "50", "000", "refund"].filter((fact) => containsFact(text, fact))).toEqual([]);
});

it("sums retrieval over the rows with gold, and counts refusals and routes", async () => {
  const refusal = { ...answered, answer: "I don't know." };
  const summary = summarizeResults(
    await scoreTestRows(
      { ...answered, goldChunks: [REFUND], expectedRoute: "billing", route: "Billing" },
      { ...refusal, goldChunks: [TRASH], expectedRoute: "billing", route: "files" },
      { ...refusal, expectRefusal: true },
    ),
  );
  expect(summary).toMatchObject({
    rows: 3,
    retrieval: { rows: 2, recall: 0.5 },
    refusals: { expected: 1, right: 1, answerable: 2, needless: 1 },
    routing: {
      accuracy: 0.5,
      confusion: [
        { given: "Billing", rows: 1 },
        { given: "files", rows: 1 },
      ],
    },
  });
});

it("pairs cases that share a question by what came before it", async () => {
  const createFollowUpRow = (text, chunkId) => ({
    question: "And then?",
    history: [{ role: "user", text }],
    chunks: createChunks(chunkId),
    goldChunkIds: ["a"],
  });
  const baseline = await scoreTestRows(createFollowUpRow("Refunds?", "a"), createFollowUpRow("Trash?", "z"));
  const listChanges = async (...rows) =>
    pairCases(baseline, await scoreTestRows(...rows))
      .map(({ change }) => change)
      .sort();
  expect(await listChanges(createFollowUpRow("Trash?", "z"), createFollowUpRow("Refunds?", "a"))).toEqual([
    "passing",
    "stillBroken",
  ]);
  expect(await listChanges(createFollowUpRow("Refunds?", "a"))).toEqual(["passing", "unjudged"]);
});

it("does not pass a case whose facts could not be checked", async () => {
  const retrieved = { chunks: createChunks("a"), goldChunkIds: ["a"] };
  const results = await scoreTestRows({ ...retrieved, mustInclude: ["14 days"] }, { expectRefusal: true }, retrieved);
  expect(results.map(({ status }) => status)).toEqual(["unjudged", "unjudged", "passed"]);
});

it("a case exported with mask tags passes against unmasked output, and still fails on the text around them", async () => {
  const formatText = (email) => `Send your refund receipts to ${email} within 14 days of buying an annual plan.`;
  const expectations = {
    reference: formatText("‹email 2840917356›"),
    goldChunks: [formatText("‹email 2840917356›")],
    mustInclude: ["receipts to ‹email 2840917356›"],
  };
  const output = formatText("desk@example.com");
  expect(
    await scoreTestRows(
      { ...expectations, answer: output, chunks: [output] },
      { ...expectations, answer: TRASH, chunks: [TRASH] },
    ),
  ).toMatchObject([
    { status: "passed", retrieval: { recall: 1 } },
    { status: "failed", retrieval: { recall: 0 } },
  ]);
});

it("a truncated result does not end with part of an email address", async () => {
  const [{ question }] = await scoreTestRows({ ...answered, question: `${"word ".repeat(45)}jo.smith@example.com` });
  expect(question).toBe(`${"word ".repeat(45)}…`);
});
