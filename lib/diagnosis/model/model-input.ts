import type { Answer, ChatMessage, Passage } from "@/lib/assembly/answer";
import { getPassageTitle } from "@/lib/assembly/passage-title";
import { formatDateParts, getEdition } from "../edition";
import { listMetadataFields } from "../metadata-fields";
import { getInstructions, listSources } from "../sources";
import { getDiagnosedText } from "../split-answer";

export interface ModelSource {
  /** The number, title, date and short metadata of a chunk. */
  header: string;
  /** In ISO 8601 order. Empty when the chunk has none. */
  date: string;
  text: string;
}

/** The texts that the model reads. Training and inference both build it, so that they cannot drift apart. */
export interface ModelInput {
  prompt: string;
  history: ChatMessage[];
  question: string;
  sources: ModelSource[];
  answer: string;
}

const MAX_METADATA_LENGTH = 160;

/** `number` is the passage's position in the prompt, from 1. Its id is included only if `answer` cites it. */
export function buildModelSource(passage: Passage, number: number, answer: string): ModelSource {
  const title = getPassageTitle(passage);
  const { date: dateParts } = getEdition(passage);
  const date = dateParts ? formatDateParts(dateParts) : "";
  const fields = listMetadataFields(passage.metadata)
    .filter(([, value]) => value !== "" && value !== title)
    .map(([key, value]) => [key, value.replace(/^https?:\/\/(?:www\.)?/, "")] as const)
    .filter(([, value]) => value.length <= MAX_METADATA_LENGTH && !(date && value.startsWith(date)))
    .map(([key, value]) => ({ text: `${key}: ${value}`, isNumeric: !Number.isNaN(Number(value)) }))
    // A long header is cut, and numbers are mostly offsets and counts.
    .sort((a, b) => Number(a.isNumeric) - Number(b.isNumeric) || a.text.length - b.text.length)
    .map(({ text }) => text);
  const citedId = passage.id.length > 2 && answer.includes(passage.id) ? passage.id : "";
  const header = [`[${number}]`, citedId, title, date, ...fields].filter(Boolean).join(" | ");
  return { header, date, text: passage.text };
}

export function buildModelInput(answer: Answer): ModelInput {
  const text = getDiagnosedText(answer);
  return {
    prompt: [...(answer.teamRules ?? []), getInstructions(answer)].join("\n"),
    history: answer.history,
    question: answer.question ?? "",
    sources: listSources(answer).map(({ text: sourceText, chunk, toolName }, index) => {
      const passage = answer.chunks[chunk ?? -1] ?? { id: "", score: null, metadata: { title: `tool: ${toolName}` } };
      return buildModelSource({ ...passage, text: sourceText }, (chunk ?? index) + 1, text);
    }),
    answer: text,
  };
}
