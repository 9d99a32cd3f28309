import type { ChatMessage, Chunk } from "@/lib/assembly/answer";
import { getPassageSource } from "@/lib/assembly/passage-source";
import { getPassageTitle } from "@/lib/assembly/passage-title";
import { type ChunkBlock, type ChunkSection, escapeJsonText, listChunkLabels, renderBlocks } from "./locate-chunks";

export interface ChunkEdit {
  removedIds: string[];
  added: Chunk[];
  firstIds: string[];
}

const FIRST_NUMBER = /\d+/;
const DEFAULT_SEPARATOR = "\n\n";

/** Renders `chunk` in the format of `template`. A label that `chunk` lacks is replaced with its id. */
function createBlock(template: ChunkBlock, chunk: Chunk, isJson: boolean): ChunkBlock {
  const escapeText = isJson ? escapeJsonText : (text: string) => text;
  const labels = new Map(listChunkLabels(chunk));
  const replacements = new Map(
    listChunkLabels(template.chunk).map(([key, label]) => [escapeText(label), escapeText(labels.get(key) ?? chunk.id)]),
  );
  const longestFirst = [...replacements.keys()].sort((a, b) => b.length - a.length);
  const pattern = new RegExp(longestFirst.map((label) => RegExp.escape(label)).join("|") || "(?!)", "g");
  const replaceLabels = (text: string): string => text.replace(pattern, (label) => replacements.get(label)!);
  return { chunk, gap: "", header: replaceLabels(template.header), footer: replaceLabels(template.footer) };
}

/** The number of the first block, if the headers number the blocks consecutively from 0 or 1. */
function findFirstNumber(blocks: ChunkBlock[]): number | undefined {
  return [1, 0].find((first) =>
    blocks.every(({ header }, index) => FIRST_NUMBER.exec(header)?.[0] === String(first + index)),
  );
}

/** The format of a chunk when the prompt has no other to copy it from. */
export function formatChunk(chunk: Chunk, index: number): string {
  const source = getPassageSource(chunk);
  const header = [`[${index + 1}]`, getPassageTitle(chunk), source && `(${source})`].filter(Boolean).join(" ");
  return `${header}\n${chunk.text.trim()}`;
}

/** For a prompt with no chunks: appends `added` to the last tool result or system message, or else to the question. */
function insertFirstChunks(prompt: ChatMessage[], added: Chunk[]): ChatMessage[] {
  const targetIndex = (["tool", "system", "user"] as const)
    .map((role) => prompt.findLastIndex((message) => message.role === role))
    .find((index) => index >= 0);
  return prompt.map(({ role, text }, index) => ({
    role,
    text: index === targetIndex ? [text, ...added.map(formatChunk)].join(DEFAULT_SEPARATOR) : text,
  }));
}

/** Edits the chunks of `prompt`, and keeps its format and numbering. Returns the chunks in their new order. */
export function editChunks(
  prompt: ChatMessage[],
  sections: ChunkSection[],
  { removedIds, added, firstIds }: ChunkEdit,
): { prompt: ChatMessage[]; chunks: Chunk[] } {
  const [firstSection] = sections;
  if (!firstSection) return { prompt: insertFirstChunks(prompt, added), chunks: added };
  const isKept = ({ chunk }: ChunkBlock): boolean => !removedIds.includes(chunk.id);
  const getRank = ({ chunk }: ChunkBlock): number => (firstIds.indexOf(chunk.id) + 1 || firstIds.length + 1) - 1;
  const originalBlocks = sections.flatMap(({ blocks }) => blocks);
  // A block is rendered again if it moves to another section, which may have another format.
  const pending = [
    ...added.map((chunk) => ({ chunk, gap: "", header: "", footer: "" })),
    ...originalBlocks.filter(isKept).sort((a, b) => getRank(a) - getRank(b)),
  ];
  const chunks = [...new Set(pending.map(({ chunk }) => chunk))];
  const firstNumber = findFirstNumber(originalBlocks);
  let blockCount = 0;
  const editedPrompt = [...prompt];
  for (const section of sections) {
    const { messageIndex, prefix, suffix, isJson } = section;
    const gaps = section.blocks.slice(1).map(({ gap }) => gap);
    const separator = gaps.toSorted((a, b) => a.length - b.length)[0] ?? (isJson ? "," : DEFAULT_SEPARATOR);
    const count = section.blocks.filter(isKept).length + (section === firstSection ? added.length : 0);
    const blocks = pending.splice(0, count).map((source, index) => {
      const block = section.blocks.includes(source) ? source : createBlock(section.blocks[0]!, source.chunk, isJson);
      const header =
        firstNumber === undefined ? block.header : block.header.replace(FIRST_NUMBER, `${firstNumber + blockCount++}`);
      return { ...block, header, gap: index === 0 ? "" : (gaps[index - 1] ?? separator) };
    });
    // Text between chunks that is no separator, such as an instruction, stays in the prompt.
    const unusedGaps = gaps.slice(Math.max(0, count - 1)).filter((gap) => gap !== separator);
    const text = prefix + renderBlocks({ blocks, isJson }) + unusedGaps.join("") + suffix;
    editedPrompt[messageIndex] = { ...prompt[messageIndex]!, text };
  }
  return { prompt: editedPrompt, chunks };
}
