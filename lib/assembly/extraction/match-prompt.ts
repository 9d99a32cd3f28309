import type { ChatMessage, Passage } from "../answer";

const PROBE_LENGTH = 40;

/** Letters and digits only, so that escaping, trimming and wrapping make no difference. */
function toAlphanumeric(text: string): string {
  return text
    .replace(/\\+u([\da-f]{4})/gi, (_, code: string) => String.fromCharCode(parseInt(code, 16)))
    .replace(/\\+[nrt]|[^\p{L}\p{N}]/gu, "");
}

export function removePassages(text: string, passages: Passage[]): string {
  const longestFirst = passages.map((passage) => passage.text.trim()).sort((a, b) => b.length - a.length);
  return longestFirst.reduce(
    (remainingText, passage) => (passage ? remainingText.replaceAll(passage, "") : remainingText),
    text,
  );
}

/** The `passages` that occur in `prompt`, whole or in part. Assistant messages are ignored. */
export function findPassagesInPrompt<T extends Passage>(prompt: ChatMessage[], passages: T[]): Set<T> {
  const input = prompt.flatMap(({ role, text }) => (role === "assistant" ? [] : text)).join("\n");
  const nonEmptyPassages = passages.filter(({ text }) => text);
  // Passages usually occur in order, so each search starts at the previous match.
  let searchOffset = 0;
  const isExactMatch = (text: string): boolean => {
    const offset = input.indexOf(text, searchOffset);
    searchOffset = Math.max(searchOffset, offset);
    return offset >= 0 || (searchOffset > 0 && input.includes(text));
  };
  const matches = new Set(nonEmptyPassages.filter(({ text }) => isExactMatch(text.trim())));
  if (matches.size === nonEmptyPassages.length) return matches;

  // Exact matches are removed first, so that a near-duplicate edition does not match their text.
  let remainingText = toAlphanumeric(removePassages(input, [...matches]));
  const unmatched = nonEmptyPassages
    .filter((passage) => !matches.has(passage))
    .map((passage) => ({ passage, normalizedText: toAlphanumeric(passage.text) }));
  for (const { passage, normalizedText } of unmatched)
    if (normalizedText && remainingText.includes(normalizedText)) matches.add(passage);
  for (const { passage, normalizedText } of unmatched)
    if (matches.has(passage)) remainingText = remainingText.replaceAll(normalizedText, "");
  for (const { passage, normalizedText } of unmatched) {
    const stride = Math.max(PROBE_LENGTH / 2, normalizedText.length >> 5);
    for (let offset = 0; offset + PROBE_LENGTH <= normalizedText.length && !matches.has(passage); offset += stride) {
      if (remainingText.includes(normalizedText.slice(offset, offset + PROBE_LENGTH))) matches.add(passage);
    }
  }
  return matches;
}

/** Whether at least 60% of the words of `answer` occur in `prompt`, which indicates context that no span lists. */
export function isDerivedFromPrompt(answer: string, prompt: ChatMessage[]): boolean {
  const input = prompt.flatMap(({ role, text }) => (role === "assistant" ? [] : text)).join("\n");
  const extractWords = (text: string): Set<string> => new Set(text.toLowerCase().match(/[\p{L}\p{N}]{4,}/gu));
  const words = [...extractWords(answer)];
  const promptWords = extractWords(input);
  return words.length >= 5 && words.filter((word) => promptWords.has(word)).length >= words.length * 0.6;
}
