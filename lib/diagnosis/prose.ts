import type { Range } from "@/lib/shared/text/range";
import { scanJsonReply } from "./json-reply";

const CODE_BLOCK = /^ {0,8}(```|~~~)[^]*?(?:\1|$(?![^]))/gm;
// A chat template may open the tag, so that the reply only closes it. A tag within a sentence is the answer's subject.
const REASONING =
  /^(?:(?!<think>)[^])*?(?:(?<=^|\n)<\/think>|<\/think>(?=\r?\n))|(?<=^\s{0,20}|\n)<(think|thinking)>[^]*?(?:<\/\1>|$)|^Thought:[^]*?(?=Final Answer:)/g;

const toSpaces = (text: string): string => " ".repeat(text.length);

/** Replaces code blocks with spaces, so that offsets are unchanged. */
export function blankCodeBlocks(text: string): string {
  return text.replace(CODE_BLOCK, toSpaces);
}

export function findCodeBlocks(text: string): Range[] {
  return Array.from(text.matchAll(CODE_BLOCK), ({ 0: block, index }) => ({ start: index, end: index + block.length }));
}

/** Replaces the model's reasoning with spaces, so that offsets are unchanged. */
export function blankReasoning(text: string): string {
  return text.replace(REASONING, toSpaces);
}

/** Replaces the code blocks, reasoning and JSON syntax in `answer` with whitespace, so that offsets are unchanged. */
export function extractProse(answer: string): string {
  const visibleText = blankReasoning(answer);
  const json = scanJsonReply(visibleText);
  if (!json) return blankCodeBlocks(visibleText);
  let prose = "";
  for (const { start, end } of json.texts)
    prose += "\n".repeat(start - prose.length) + visibleText.slice(start, end).replaceAll("\\n", " \n");
  return prose.padEnd(json.end, "\n") + blankCodeBlocks(visibleText.slice(json.end));
}
