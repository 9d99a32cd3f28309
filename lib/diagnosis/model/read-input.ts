// Reads an input of any length through windows of at most `MAX_TOKENS.window` tokens.
import { MODEL_CAUSES } from "../diagnoser";
import { decodeRules, MIN_DOUBTFUL_RISK, type ModelOutput, type RuleOutput } from "./decode-output";
import { encodeWindow, keepEnds, tokenizeInput, type TokenWindow } from "./encode-window";
import type { Encoder } from "./load-encoder";
import { mergeOutputs } from "./merge-outputs";
import type { ModelInput } from "./model-input";
import { confirmMismatch, readPassages } from "./read-passages";
import { joinPassages, type TokenPassage, rankPassages, splitTokens, takePassages } from "./select-passages";

const PART_TOKENS = { answer: 480, prompt: 400, promptPassage: 50, passage: 160 };
/** These limits bound the time for one answer. Input beyond them is reported as unchecked. */
const MAX_WINDOWS = { answer: 5, prompt: 5, scan: 24 };
/** The index in `ModelOutput.features` of the logit that the context is sufficient. */
const SUFFICIENCY_INDEX = MODEL_CAUSES.length + 1;

/** A prompt that does not fit is read in parts, with no sources. The main window gets its violated and relevant passages. */
async function reducePrompt(
  encoder: Encoder,
  input: ModelInput,
  window: TokenWindow,
): Promise<{ prompt: TokenWindow["prompt"]; rules: RuleOutput[] }> {
  if (window.prompt.length <= PART_TOKENS.prompt) return { prompt: window.prompt, rules: [] };
  const rules: RuleOutput[] = [];
  for (const [index, prompt] of splitTokens(input.prompt, window.prompt, PART_TOKENS.prompt)
    .slice(0, MAX_WINDOWS.prompt)
    .entries()) {
    const partRules = decodeRules(input, await encoder.run(encodeWindow({ ...window, prompt, sources: [] })));
    rules.push(...partRules.filter(({ role }) => role === "prompt" || index === 0));
  }
  const passages = splitTokens(input.prompt, window.prompt, PART_TOKENS.promptPassage).map((tokens) => ({
    source: -1,
    tokens,
  }));
  const violated = passages.filter(({ tokens }) =>
    rules.some(
      ({ role, start, end, violationProbability }) =>
        role === "prompt" &&
        violationProbability >= 0.2 &&
        tokens.some((token) => start < token.end && token.end <= end),
    ),
  );
  const ranked = new Set([
    ...violated,
    ...passages.slice(0, 2),
    ...rankPassages(passages, [...window.question, ...window.answer]),
  ]);
  return { prompt: joinPassages(takePassages([...ranked], PART_TOKENS.prompt), -1), rules };
}

/**
 * Reads the passages that best match the question and the answer. If a claim then lacks support, or the question an
 * answer, scans the other passages, and reads once more with those that help.
 */
async function readSources(encoder: Encoder, input: ModelInput, window: TokenWindow): Promise<ModelOutput> {
  const passages = window.sources
    .toSorted((a, b) => a.index - b.index)
    .flatMap(({ index, text }) =>
      splitTokens(input.sources[index]!.text, text, PART_TOKENS.passage).map((tokens) => ({ source: index, tokens })),
    );
  const ranked = rankPassages(passages, [...window.question, ...window.answer]);
  const firstPass = await readPassages(encoder, input, window, ranked);

  let unreadPassages = ranked.filter((passage) => !firstPass.taken.includes(passage));
  let doubtfulSpans = firstPass.output.spans.filter(({ risk }) => risk >= MIN_DOUBTFUL_RISK);
  const hasRefusal = firstPass.output.spans.some(({ label }) => label === "refusal");
  let needsAnswer = firstPass.output.features[SUFFICIENCY_INDEX]! < 0 && (hasRefusal || doubtfulSpans.length > 0);
  const needsMoreEvidence = (): boolean => unreadPassages.length > 0 && (needsAnswer || doubtfulSpans.length > 0);
  const helpfulPassages: TokenPassage[] = [];
  for (let count = 0; count < MAX_WINDOWS.scan && needsMoreEvidence(); count++) {
    // Only the doubtful claims are read again, which leaves more of the window for passages.
    const claims = window.answer.filter(({ end }) =>
      doubtfulSpans.some(({ range }) => range.start < end && end <= range.end),
    );
    const scanWindow = { ...window, prompt: [], ...(!needsAnswer && { history: [], answer: claims }) };
    const { output, taken } = await readPassages(encoder, input, scanWindow, unreadPassages);
    unreadPassages = unreadPassages.filter((passage) => !taken.includes(passage));
    const supporting = output.spans.filter(
      ({ label, range }) => label === "supported" && doubtfulSpans.some((span) => span.range.start === range.start),
    );
    doubtfulSpans = doubtfulSpans.filter((span) => !supporting.some(({ range }) => range.start === span.range.start));
    const hasAnswer = needsAnswer && output.features[SUFFICIENCY_INDEX]! > 0;
    needsAnswer &&= !hasAnswer;
    helpfulPassages.push(
      ...taken.filter(
        ({ source }) =>
          supporting.some(({ evidence }) => evidence?.source === source) ||
          (hasAnswer && output.sources[source]!.relevanceProbability >= 0.5),
      ),
    );
  }
  if (helpfulPassages.length === 0)
    return { ...(await confirmMismatch(encoder, input, window, firstPass)), hasUnreadEvidence: needsMoreEvidence() };

  const isEvidence = ({ source, tokens }: TokenPassage): boolean =>
    firstPass.output.spans.some(
      ({ evidence }) =>
        evidence?.source === source && tokens.some(({ end }) => evidence.start < end && end <= evidence.end),
    );
  const priority = [
    ...firstPass.taken.filter(isEvidence),
    ...rankPassages(helpfulPassages, [...window.question, ...window.answer]),
  ];
  const lastPass = await readPassages(encoder, input, window, [...new Set([...priority, ...ranked])]);
  const output = await confirmMismatch(encoder, input, window, lastPass);
  const isOverflowing =
    priority.some((passage) => !lastPass.taken.includes(passage)) &&
    output.spans.some(({ risk }) => risk >= MIN_DOUBTFUL_RISK);
  return { ...output, hasUnreadEvidence: needsMoreEvidence() || isOverflowing };
}

export async function readInput(encoder: Encoder, input: ModelInput): Promise<ModelOutput> {
  const fullWindow = tokenizeInput(encoder.tokenize, input);
  const answerParts = splitTokens(input.answer, fullWindow.answer, PART_TOKENS.answer).slice(0, MAX_WINDOWS.answer);
  // A rule often concerns the opening or the closing of an answer.
  const answerEnds = keepEnds(fullWindow.answer, PART_TOKENS.answer);
  const isSplit = answerParts.length > 1;
  const { prompt, rules } = await reducePrompt(encoder, input, { ...fullWindow, answer: answerEnds });
  const outputs: ModelOutput[] = [];
  for (const answer of isSplit ? answerParts : [fullWindow.answer])
    outputs.push(await readSources(encoder, input, { ...fullWindow, prompt, answer }));
  return mergeOutputs(input, outputs, rules);
}
