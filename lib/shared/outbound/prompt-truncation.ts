/** No server truncates a prompt to fewer tokens. A lower count leaves out cached tokens, or is a placeholder. */
const MIN_TRUNCATED_TOKEN_COUNT = 1000;
/** Ollama keeps a full context window, or half of it and two tokens. Windows are usually powers of two. */
const WINDOW_TOLERANCE = 2;

/** A lower bound for any tokenizer, since none merges two words or more than three digits. */
function countMinTokens(text: string): number {
  return text.match(/\p{N}{1,3}|[\p{L}\p{M}]{1,16}/gu)?.length ?? 0;
}

/**
 * Whether `promptTokenCount`, from the response's `usage`, shows that the server dropped part of the prompt. Only
 * `userMessage` is counted, because some servers do not report the tokens of a cached system message.
 */
export function isPromptTruncated(userMessage: string, promptTokenCount: number | null): boolean {
  if (!promptTokenCount || promptTokenCount < MIN_TRUNCATED_TOKEN_COUNT) return false;
  const windowSize = 2 ** Math.max(11, Math.round(Math.log2(promptTokenCount)));
  return promptTokenCount < countMinTokens(userMessage) || Math.abs(promptTokenCount - windowSize) <= WINDOW_TOLERANCE;
}
