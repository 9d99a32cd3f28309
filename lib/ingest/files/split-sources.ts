import type { AttributeValue } from "@/lib/ingest/otlp/span";

const FILE_NAME = String.raw`[^\s:[\]][^\n:[\]]{0,150}?\.(?:pdf|md|mdx|txt|html?|docx?|pptx?|xlsx?|csv|json|rst)(?:#[^\s:\]]*)?`;

/** Ways to label each source at the start of a line. Group 1, where there is one, is the source's name. */
const LABELS = [
  String.raw`(${FILE_NAME}):\s`,
  String.raw`\[(${FILE_NAME})\]:?`,
  String.raw`\[source: *([^\]\n]{1,200})\]:?`,
  String.raw`source: *(\S{1,200}|${FILE_NAME}) *\n`,
  String.raw`(?=\[(?:(?:source|doc|document|chunk|passage|context) ?)?\d+\]|(?:source|doc|document|chunk|passage|context) ?\d+:)`,
].map((label) => new RegExp(`^${label}`, "gim"));

/** Splits `text` into one chunk for each labelled source, if it starts with a label and has at least two. */
export function splitSources(text: string): AttributeValue[] {
  if (!text.includes("\n")) return [text];
  for (const pattern of LABELS) {
    const labels = [...text.matchAll(pattern)];
    if (labels.length < 2 || labels[0]?.index !== 0) continue;
    return labels.map(({ 0: label, 1: source, index }, position) => {
      const body = text.slice(index + label.length, labels[position + 1]?.index).trim();
      // A numbered label stays in the text, because citations refer to it.
      return source && body ? { text: body, metadata: { source } } : body || label;
    });
  }
  return [text];
}
