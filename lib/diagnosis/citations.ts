import type { Answer } from "@/lib/assembly/answer";
import { isRecord, parseRecord, toNonBlankString } from "@/lib/assembly/conventions/values";
import type { Range } from "./diagnosis";
import { extractProse } from "./prose";

/** RAGFlow's marks, which count from 0: `[ID:0]` and `##0$$`. */
const ZERO_BASED_CITATION = /[[(]ID: ?\d{1,3}(?:, ?(?:ID: ?)?\d{1,3}){0,9}[\])]|##\d{1,3}\$\$/i;

/**
 * A numbered citation marker such as `[2]`, `[1, 3]`, `[^2]`, `[doc2]` or `(Source 2)`. An index such as `items[0]`
 * does not match.
 */
export const NUMBERED_CITATION = new RegExp(
  [
    /%\[\d{1,3}\]%|\[\[(?:citation:)?\d{1,3}\]\]|<sup>\[\d{1,3}\]<\/sup>/,
    /(?<!\w(?=\[0))[[【](?:\^|(?:source|doc|document|passage|chunk|ref|cite|citation)[ _:#-]{0,2})?\d{1,3}(?:(?:, ?|[-–])(?:doc)?\d{1,3}){0,9}\^?[\]】]/,
    /\((?:see )?(?:source|document|passage|chunk)s? \d{1,3}(?:(?:, ?| and | & )\d{1,3}){0,9}\)/,
    ZERO_BASED_CITATION,
  ]
    .map(({ source }) => source)
    .join("|"),
  "gi",
);

/** A provider's markup, whose numbers index its own messages and searches, and not the chunks of an answer. */
export const PROVIDER_CITATION = new RegExp(
  [
    // OpenAI delimits `filecite` and `turn0file0` with private-use characters, which applications often strip.
    /\ue200[^\ue201\n]{1,300}\ue201/,
    /[[【]?(?:(?:file)?cite[\ue202 ]?)?(?:turn\d{1,3}(?:file|search|news|view)\d{1,3}\ue202?){1,20}[\]】]?/,
    /[[【]\d{1,3}(?::\d{1,3})?†[^】\]\n]{0,200}[\]】]/,
    /:?contentReference\[oaicite:\d{1,3}\]\{index=\d{1,3}\}|\[cite_(?:start|end)\]/,
    /<\/?co(?:: ?[\d,:[\] ]{1,40})?>|<\/?cite(?: index="[\d,:-]{1,40}")?>/,
  ]
    .map(({ source }) => source)
    .join("|"),
  "g",
);

const CITATION_MARKUP = new RegExp(`${PROVIDER_CITATION.source}|${ZERO_BASED_CITATION.source}`, "g");

/** Replaces the marks that are markup and not prose with spaces, so that offsets are unchanged. */
export function blankCitationMarkup(text: string): string {
  return text.replace(CITATION_MARKUP, (marker) => " ".repeat(marker.length));
}

/** A line that names the answer's sources. */
export const SOURCE_LINE = /^[\s*_#>(-]{0,8}(?:sources?|references?|citations?)[*_]{0,2}(?::|$)/im;

export function findNumberedCitations(answer: string): (Range & { numbers: number[] })[] {
  const prose = extractProse(answer).replace(/`[^`\n]{1,200}`/g, (code) => " ".repeat(code.length));
  return Array.from(prose.matchAll(NUMBERED_CITATION), ({ 0: marker, index }) => ({
    start: index,
    end: index + marker.length,
    numbers: marker.match(/\d+/g)!.map(Number),
  }));
}

/** The numbers, ids or names in a structured reply's list of sources. */
export function listStructuredCitations({ reply }: Answer): string[] {
  const fields = Object.entries(parseRecord(reply?.replace(/^```(?:json)?|```$/g, "")) ?? {});
  return fields
    .flatMap(([key, value]) => (/cit|source|reference/i.test(key) ? [value].flat() : []))
    .flatMap(
      (item) =>
        (isRecord(item) ? Object.values(item).map(toNonBlankString).find(Boolean) : toNonBlankString(item)) ?? [],
    );
}

/** Maps each citation number to chunk indexes: by the labels in the prompt, which may repeat, or else by position. */
export function inferChunkNumbering({
  answer,
  chunks,
  dropped,
  prompt,
  provenance,
}: Answer): Map<number, number[]> | null {
  const promptText = prompt.map(({ text }) => text).join("\n");
  const numbering = new Map<number, number[]>();
  const starts = chunks.map(({ text }) => promptText.indexOf(text.trim()));
  for (const [chunkIndex, start] of starts.entries()) {
    const previousEnd = Math.max(
      0,
      start - 200,
      ...starts.map((other, i) => (other >= 0 && other < start ? other + chunks[i]!.text.trim().length : 0)),
    );
    const labels = promptText
      .slice(previousEnd, Math.max(start, 0))
      .matchAll(
        /(?:^\[(?:doc|ID: ?)?|^ID: ?|^(?:source|doc(?:ument)?|passage|chunk) ?|\b(?:id|index)=["']?)(\d{1,3})\b/gim,
      );
    const label = [...labels].at(-1);
    if (label) numbering.getOrInsert(Number(label[1]), []).push(chunkIndex);
  }
  if (numbering.size > 0) return numbering;
  // The positions of inferred chunks may be those of paragraphs.
  if (provenance.chunks === "inferred" && prompt.length > 0) return null;
  // Dropped chunks, numeric ids and footnotes inside chunks make a citation number ambiguous.
  if (dropped.length > 0 || chunks.some(({ id, text }) => /^\d{1,3}$/.test(id) || /\[\d{1,3}\]/.test(text)))
    return null;
  if (starts.some((start, i) => start < (starts[i - 1] ?? -1))) return null;
  const text = answer ?? "";
  const isZeroBased =
    ZERO_BASED_CITATION.test(text) || findNumberedCitations(text).some(({ numbers }) => numbers.includes(0));
  return new Map(chunks.map((_, index) => [isZeroBased ? index : index + 1, [index]]));
}

export const removeCitations = (text: string): string => blankCitationMarkup(text).replace(NUMBERED_CITATION, "");
