import { truncateText } from "./truncate";

/** Collapses `text` to one line, removes Markdown emphasis, and truncates it at a word boundary to `maxLength`. */
export function truncateAtWord(text: string, maxLength: number): string {
  const line = text
    .slice(0, maxLength * 4)
    .replace(/\*\*|`/g, "")
    .replace(/[\s|]+/g, " ")
    .trim()
    .replace(/[.:;,]$/, "");
  return truncateText(line, maxLength, "word").toWellFormed();
}
