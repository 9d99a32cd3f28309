import type { Answer, Chunk } from "@/lib/assembly/answer";
import { removePassages } from "@/lib/assembly/extraction/match-prompt";
import { splitSentences } from "./text/sentences";

/** A text that the answering model saw and that can support a claim. */
export interface EvidenceSource {
  text: string;
  /** The index in `answer.chunks`. Null for a tool result. */
  chunk: number | null;
  toolName?: string;
}

export function listSources({ chunks, toolResults, prompt }: Answer): EvidenceSource[] {
  const promptText = chunks.some(({ inPrompt }) => inPrompt === false) ? prompt.map(({ text }) => text).join("\n") : "";
  return [
    ...chunks.map((chunk, index) => ({ text: getVisibleText(chunk, promptText), chunk: index })),
    ...toolResults.map(({ name, text }) => ({ text, chunk: null, toolName: name })),
  ].filter(({ text }) => /\S/.test(text));
}

/** A chunk that was truncated for the prompt keeps the sentences that are in it, at their original offsets. */
function getVisibleText({ text, inPrompt }: Chunk, promptText: string): string {
  if (inPrompt !== false) return text;
  let visibleText = "";
  for (const { start, end } of splitSentences(text)) {
    const sentence = text.slice(start, end);
    if (sentence.length >= 20 && promptText.includes(sentence)) visibleText = visibleText.padEnd(start) + sentence;
  }
  return visibleText;
}

/** The system messages, or else the template around the question and chunks, where many pipelines put their rules. */
export function getInstructions({ instructions, prompt, chunks, question, history }: Answer): string {
  if (instructions || prompt.length !== 1 || !question || chunks.length === 0) return instructions ?? "";
  const { text } = prompt[0]!;
  if (!chunks.every((chunk) => text.includes(chunk.text.trim()))) return "";
  const turns = [question, ...history.map((turn) => turn.text)];
  return turns.reduce((template, turn) => template.replace(turn, ""), removePassages(text, chunks));
}

/**
 * Whether the trace contains all of the model's context. If not, no claim can be unsupported and no context missing.
 */
export function isFullyRecorded({ retrieval, gaps, chunks }: Answer): boolean {
  return retrieval !== "unrecorded" && gaps.length === 0 && chunks.every(({ text }) => text !== "");
}
