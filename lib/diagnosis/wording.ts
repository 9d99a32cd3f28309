import type { Answer, Passage } from "@/lib/assembly/answer";
import { getPassageTitle } from "@/lib/assembly/passage-title";
import { truncateAtWord } from "@/lib/shared/text/truncate-at-word";
import type { Range } from "./diagnosis";

export function quoteText(text: string, maxLength = 70): string {
  return `“${truncateAtWord(text, maxLength)}”`;
}

export function quoteRange(text: string, { start, end }: Range, maxLength?: number): string {
  return quoteText(text.slice(start, end).replace(/ ?\[\d{1,3}\]|^```\w*\s|\s```$/g, ""), maxLength);
}

export function toRange({ start, end }: Range): Range {
  return { start, end };
}

/** `chunk 2 (“Refunds”)`, counted from 1 as on the page. */
export function formatChunkName({ chunks }: Answer, index: number): string {
  const title = getPassageTitle(chunks[index]!);
  return `chunk ${index + 1}${title ? ` (${quoteText(title, 32)})` : ""}`;
}

/** The name of a passage that has no chunk number on the answer page. */
export function formatPassageName(passage: Passage): string {
  return quoteText(getPassageTitle(passage) ?? (passage.text || passage.id), 50);
}
