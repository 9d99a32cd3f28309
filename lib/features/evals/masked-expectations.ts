import type { Passage } from "@/lib/assembly/answer";
import { hasExplicitId, parsePassage } from "@/lib/assembly/conventions/passages";
import type { ImportRow } from "@/lib/ingest/files/row";
import { splitAtMaskTags } from "@/lib/shared/text/mask-tags";

const hasMaskTag = (text: string | null | undefined): boolean => splitAtMaskTags(text ?? "").length > 1;

/** The longest part of `passage` between mask tags, which a chunk with the original values still contains. */
function extractUnmaskedExcerpt(passage: Passage): Passage {
  if (!hasMaskTag(passage.text)) return passage;
  const text = splitAtMaskTags(passage.text).reduce((longest, part) => (part.length > longest.length ? part : longest));
  return hasExplicitId(passage) ? { ...passage, text } : (parsePassage(text) ?? passage);
}

/**
 * A case exported from the server has mask tags where the pipeline's output has the original values. Returns `row`
 * with its expectations reduced to the text around the tags. A row whose output is masked too is compared as it is.
 */
export function removeMaskedExpectations(row: ImportRow): ImportRow {
  if (hasMaskTag(row.answer) || row.chunks?.some(({ text }) => hasMaskTag(text))) return row;
  const splitFact = (fact: string): string[] =>
    hasMaskTag(fact) ? splitAtMaskTags(fact).filter((part) => /[\p{L}\p{N}]/u.test(part)) : [fact];
  return {
    ...row,
    reference: row.reference && splitAtMaskTags(row.reference).join(""),
    mustInclude: row.mustInclude?.flatMap(splitFact),
    goldChunks: row.goldChunks?.map(extractUnmaskedExcerpt),
  };
}
