// The model's input: [CLS] sources, newest first [SEP] prompt, history, question [SEP] answer [SEP]
import { splitSentences } from "@/lib/diagnosis/text/sentences";
import { collectNgrams, MAX_MATCH_LENGTH, measureMatches } from "./match-words";
import type { ModelInput } from "./model-input";
import { CLS_ID, SEP_ID, type Token, type Tokenize } from "./tokenizer";

/** `training/model.py` has the same order. */
export const TOKEN_ROLES = [
  "marker",
  "header",
  "source",
  "prompt",
  "history",
  "question",
  "answer",
  "complaint",
] as const;
export type TokenRole = (typeof TOKEN_ROLES)[number];

export const MAX_TOKENS = { window: 1536, header: 48, turn: 80, history: 160, question: 256, complaint: 96 };

/** The part of a `ModelInput` that one run of the model reads. */
export interface TokenWindow {
  prompt: Token[];
  history: Token[];
  question: Token[];
  /** `index` is the source's index in `ModelInput.sources`. */
  sources: { index: number; header: Token[]; text: Token[] }[];
  /** The line that precedes the answer. */
  answerHeader: Token[];
  answer: Token[];
}

export interface EncodedToken {
  id: number;
  role: TokenRole;
  /** The row of the adapter's type embeddings: the role, and which other texts contain the token's word. */
  type: number;
  /** Offsets in the text of `role`. */
  start: number;
  end: number;
  isWordStart: boolean;
  /** The index in `ModelInput.sources`, or -1. */
  source: number;
}

const TYPES_PER_ROLE = 2 * (MAX_MATCH_LENGTH + 1);

/** Removes the middle of `tokens` if there are more than `maxLength`. */
export function keepEnds(tokens: Token[], maxLength: number): Token[] {
  return tokens.toSpliced(Math.floor(maxLength / 2), Math.max(0, tokens.length - maxLength));
}

/** Returns all of `input` as one window, which can be longer than `MAX_TOKENS.window`. */
export function tokenizeInput(tokenize: Tokenize, input: ModelInput): TokenWindow {
  const turns = input.history.slice(-8).map(({ role, text }) => tokenize(`\n${role}: ${text}`));
  const fitsHistory = turns.flat().length <= MAX_TOKENS.history;
  // An encoder cannot count, so it is given the counts that length rules refer to.
  const wordCount = input.answer.match(/\S*[\p{L}\p{N}]\S*/gu)?.length ?? 0;
  const sentenceCount = splitSentences(input.answer).length;
  return {
    prompt: tokenize(input.prompt),
    history: turns.flatMap((turn) => (fitsHistory ? turn : keepEnds(turn, MAX_TOKENS.turn))).slice(-MAX_TOKENS.history),
    question: keepEnds(tokenize(input.question), MAX_TOKENS.question),
    sources: input.sources
      .map((source, index) => ({ ...source, index }))
      .sort((a, b) => b.date.localeCompare(a.date))
      .map(({ index, header, text }) => ({
        index,
        header: [...tokenize(header).slice(0, MAX_TOKENS.header), ...tokenize("\n.").slice(0, 1)],
        text: tokenize(text),
      })),
    answerHeader: tokenize(`Answer (${wordCount} words, ${sentenceCount} sentences):`),
    answer: tokenize(input.answer),
  };
}

function createMarker(id: number): EncodedToken {
  return { id, role: "marker", type: 0, start: 0, end: 0, isWordStart: false, source: -1 };
}

/** A token's type has the length of its match in `primary`, and whether its word is in `secondary`. */
function encodeText(
  tokens: Token[],
  role: TokenRole,
  primary = new Set<string>(),
  secondary = primary,
  source = -1,
): EncodedToken[] {
  const matchLengths = measureMatches(tokens, primary);
  return tokens.map(({ id, start, end, word, isWordStart }, index) => {
    const type =
      TOKEN_ROLES.indexOf(role) * TYPES_PER_ROLE + 2 * matchLengths[index]! + Number(secondary.has(` ${word}`));
    return { id, role, type, start, end, isWordStart, source };
  });
}

export function encodeWindow(window: TokenWindow): EncodedToken[] {
  const { prompt, history, question, sources, answerHeader, answer } = window;
  const inSources = collectNgrams(sources.flatMap(({ header, text }) => [header, text]));
  const inAnswer = collectNgrams([answer]);
  const inConversation = collectNgrams([history, question]);
  return [
    createMarker(CLS_ID),
    ...sources.flatMap(({ index, header, text }) => [
      ...encodeText(header, "header", inAnswer, inConversation, index),
      ...encodeText(text, "source", inAnswer, inConversation, index),
      createMarker(SEP_ID),
    ]),
    ...encodeText(prompt, "prompt", inAnswer, inSources),
    ...encodeText(history, "history", inSources, inAnswer),
    createMarker(SEP_ID),
    ...encodeText(question, "question", inSources, inAnswer),
    createMarker(SEP_ID),
    ...encodeText(answerHeader, "marker"),
    ...encodeText(answer, "answer", inSources, inConversation.union(collectNgrams([prompt]))),
    createMarker(SEP_ID),
  ];
}

/** A user's comment is read by itself, so that it cannot change the measured cause. */
export function encodeComplaint(tokenize: Tokenize, comment: string): EncodedToken[] {
  const tokens = tokenize(comment.slice(0, 2000)).slice(0, MAX_TOKENS.complaint);
  return [createMarker(CLS_ID), ...encodeText(tokens, "complaint"), createMarker(SEP_ID)];
}
