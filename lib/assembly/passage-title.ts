import type { Passage } from "./answer";

const TITLE_KEYS = `title document_title doc_title page_title article_title Title pageTitle documentTitle headline name
  doc_name document_name heading short_description`.split(/\s+/);

export function getPassageTitle({ metadata }: Passage): string | null {
  for (const key of TITLE_KEYS) {
    const title = metadata[key];
    if (typeof title === "string" && title.trim()) return title;
  }
  return null;
}
