/**
 * Returns `text`, or if it is longer than `maxLength`, a part of it with an ellipsis, in at most `maxLength` UTF-16
 * units. `word` cuts at the last space if that keeps over half. `middle` keeps both ends, and counts code points.
 */
export function truncateText(text: string, maxLength: number, cutAt: "end" | "word" | "middle" = "end"): string {
  if (text.length <= maxLength) return text;
  if (cutAt === "middle") {
    const characters = Array.from(text);
    if (characters.length <= maxLength) return text;
    const tailLength = Math.floor((maxLength - 1) / 2);
    return `${characters.slice(0, maxLength - 1 - tailLength).join("")}…${characters.slice(-tailLength).join("")}`;
  }
  const spaceIndex = cutAt === "word" ? text.lastIndexOf(" ", maxLength - 1) : -1;
  const head = text.slice(0, spaceIndex > maxLength / 2 ? spaceIndex : maxLength - 1);
  return `${head.replace(cutAt === "word" ? /[.:;,\uD800-\uDBFF]$/ : /[\uD800-\uDBFF]$/, "")}…`;
}
