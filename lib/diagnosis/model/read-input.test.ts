import { expect, it } from "vitest";
import { MAX_TOKENS } from "./encode-window";
import { readInput } from "./read-input";

const SUPPORT_ID = 7;
const RULE_ID = 8;
const IDS = { "needle.": SUPPORT_ID, "forbidden.": RULE_ID };
const tokenize = (text) =>
  Array.from(text.matchAll(/\S+/g), ({ 0: word, index }) => ({
    id: IDS[word] ?? 9,
    start: index,
    end: index + word.length,
    word,
    isWordStart: true,
  }));

/**
 * An encoder that finds support only in the word "needle.", which no answer shares, and a violation in "forbidden.".
 * It predicts a mismatch whenever it reads the source at `faultyIndex`.
 */
function createEncoder(faultyIndex) {
  const windowLengths = [];
  const run = async (tokens) => {
    windowLengths.push(tokens.length);
    const support = tokens.find(({ id, role }) => id === SUPPORT_ID && role === "source");
    const hasRule = (token) =>
      Number(
        token.role === "prompt" && tokens.some(({ id, start }) => id === RULE_ID && Math.abs(start - token.start) < 12),
      );
    return {
      tokens: tokens.map((token) => ({
        ...token,
        labelProbabilities: support ? [0, 1, 0, 0, 0, 0] : [0, 0, 1, 0, 0, 0],
        ruleProbability: 0,
        violationProbability: hasRule(token),
        query: [20],
        key: [Number(token === support)],
      })),
      sources: new Map(
        tokens.map(({ source }) => [
          source,
          { relevanceLogit: source === support?.source ? 5 : -5, faultLogit: source === faultyIndex ? 5 : -5 },
        ]),
      ),
      signals: [],
      rowLogits: [0, 0, tokens.some(({ source }) => source === faultyIndex) ? 5 : -5, 0, 0, 0, support ? 5 : -5],
    };
  };
  return { tokenize, run, windowLengths };
}

const createFiller = (wordCount) => "Some filler words here. ".repeat(wordCount / 4);

async function readTestInput(chunkCount, needleIndex, overrides = {}) {
  const encoder = createEncoder();
  const sources = Array.from({ length: chunkCount }, (_, index) => ({
    header: `[${index + 1}]`,
    date: "",
    text: createFiller(400) + (index === needleIndex ? "A needle." : ""),
  }));
  const output = await readInput(encoder, {
    prompt: "",
    history: [],
    question: "Why?",
    sources,
    answer: "It is so.",
    ...overrides,
  });
  expect(Math.max(...encoder.windowLengths)).toBeLessThanOrEqual(MAX_TOKENS.window);
  return { ...output, runCount: encoder.windowLengths.length };
}

it("reads a long context once when the first window supports the answer", async () => {
  expect(await readTestInput(20, 0)).toMatchObject({
    runCount: 1,
    hasUnreadEvidence: false,
    spans: [{ label: "supported" }],
  });
});

it("scans for support that shares no word with the answer", async () => {
  const { spans, hasUnreadEvidence } = await readTestInput(20, 17);
  expect([spans[0].label, spans[0].evidence.source, hasUnreadEvidence]).toEqual(["supported", 17, false]);
});

it("calls a claim unsupported only after it has read every passage", async () => {
  expect(await readTestInput(20, -1)).toMatchObject({ hasUnreadEvidence: false, spans: [{ label: "unsupported" }] });
  expect(await readTestInput(200, 199)).toMatchObject({ hasUnreadEvidence: true });
});

it("finds a violated rule at the end of a long prompt", async () => {
  const prompt = `${createFiller(1200)}It is forbidden.`;
  const { rules } = await readTestInput(1, 0, { prompt });
  expect(
    rules
      .filter(({ violationProbability }) => violationProbability === 1)
      .map(({ start, end }) => prompt.slice(start, end)),
  ).toEqual(["It is forbidden."]);
});

it("finds a violated rule beyond the parts of the prompt that are read alone", async () => {
  const prompt = `${createFiller(2400)}Rivals are forbidden.`;
  const { rules } = await readTestInput(1, 0, { prompt, answer: "Rivals are good." });
  expect(rules.map(({ start, end }) => prompt.slice(start, end))).toContain("Rivals are forbidden.");
});

it("reads a context of twice a long answer's length in one window", async () => {
  expect(await readTestInput(2, -1, { answer: createFiller(440) })).toMatchObject({
    runCount: 1,
    hasUnreadEvidence: false,
  });
});

it("reads a long answer in parts, and marks what lies past the last as unchecked", async () => {
  const { spans } = await readTestInput(1, 0, { answer: createFiller(4000) });
  expect([spans.length, spans[500].label, spans.at(-1).label]).toEqual([1000, "supported", "unchecked"]);
});

it.each([
  ["keeps", "Another text.", 5, 1],
  ["withdraws", "The same needle.", -5, 0],
])("%s a mismatch if the other source is %j", async (_, otherText, mismatchLogit, faultProbability) => {
  const sources = ["A needle.", otherText].map((text) => ({ header: "", date: "", text }));
  const input = { prompt: "", history: [], question: "Why?", sources, answer: "It is so." };
  const output = await readInput(createEncoder(0), input);
  expect([output.features[2], output.spans[0].label]).toEqual([mismatchLogit, "supported"]);
  expect(output.sources[0].faultProbability).toBeCloseTo(faultProbability, 1);
});
