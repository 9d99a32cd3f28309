import type { Answer, Passage } from "@/lib/assembly/answer";
import { getPassageSource } from "@/lib/assembly/passage-source";
import { getPassageTitle } from "@/lib/assembly/passage-title";
import { findNumberedCitations, inferChunkNumbering } from "./citations";

/** Bracketed text, or a label with the rest of its line, such as "Docs: Refunds". */
const CITATION_CANDIDATE =
  /(?:\(|\bsee )\[[^\]\n]{1,100}\]\([^\s)]{1,300}\)\)?|(?<!\](?=\())[([【](?:[^()[\]【】\n]|\([^()\n]{1,60}\)){2,200}[)\]】](?!\()|(?<=^|[.!?] )[*_>-]{0,3}(?:\p{L}+ ){0,2}(?:docs?|sources?|refs?|references?|articles?|pages?|guides?|polic(?:y|ies)|sections?|links?|see|also|more|info|information|details|from|based on)[*_]{0,2}:[^\n]{2,300}/gimu;
const CITATION_FILLER =
  /^(?:[^\p{L}\d]|see\b|also\b|and\b|the\b|in\b|from\b|per\b|(?:sources?|ref|id|docs?|articles?|guide|help|policy)\b|(?:p|page|section|§)\.? ?[\d.]+)*$/iu;
const MAX_CHUNKS = 100;

/** Replaces with spaces each citation that only names `chunks` by id, title or file, because it is not a claim. */
export function blankNamedCitations(prose: string, chunks: Passage[]): string {
  let names: string[] | undefined;
  return prose.replace(CITATION_CANDIDATE, (candidate) => {
    names ??= listChunkNames(chunks);
    const citationText = (
      /^(?:[([【]|see \[)/i.test(candidate) ? candidate : candidate.slice(candidate.indexOf(":"))
    ).toLowerCase();
    const remainingText = names.reduce((text, name) => text.replaceAll(name, " "), citationText);
    return remainingText !== citationText && CITATION_FILLER.test(remainingText)
      ? " ".repeat(candidate.length)
      : candidate;
  });
}

/** The chunks that an answer cites, by number or by name. */
export function findCitedChunks(answer: Answer): Set<Passage> {
  const text = answer.answer ?? "";
  const numbers = findNumberedCitations(text).flatMap((marker) => marker.numbers);
  const numbering = numbers.length > 0 && inferChunkNumbering(answer);
  const citedIndexes = new Set(numbering ? numbers.flatMap((number) => numbering.get(number) ?? []) : []);
  // OpenAI's file search names the file after a dagger: 【4:0†refunds.pdf】.
  const fileNames = new Set(Array.from(text.matchAll(/†([^】\]\n]{1,200})/g), ([, name]) => name!.toLowerCase()));
  return new Set(
    answer.chunks
      .slice(0, MAX_CHUNKS)
      .filter(
        (chunk, i) =>
          citedIndexes.has(i) ||
          listChunkNames([chunk]).some((name) => fileNames.has(name)) ||
          blankNamedCitations(text, [chunk]) !== text,
      ),
  );
}

function listChunkNames(chunks: Passage[]): string[] {
  return chunks
    .slice(0, MAX_CHUNKS)
    .flatMap((chunk) => [
      chunk.id,
      getPassageTitle(chunk),
      getPassageSource(chunk),
      getPassageSource(chunk)?.split("/").at(-1),
    ])
    .flatMap((name) => (name && name.length > 2 && /\D/.test(name) ? name.toLowerCase() : []))
    .sort((a, b) => b.length - a.length);
}
