import MiniSearch from "minisearch";
import { ARTICLES } from "./documents/articles";
import type { HelpCentrePassage, HelpCentreSection } from "./documents/passage";
import { detectLanguage } from "./language";
import { extractTopicTerms } from "./terms";

const TOP_K = 5;
const YEAR_MS = 365 * 24 * 3600 * 1000;

export interface SearchHit extends HelpCentrePassage {
  score: number;
}

/** Searches the given sections, or all of them, in English and in the language of the query. */
export type Retriever = (query: string, sections?: HelpCentreSection[]) => SearchHit[];

/**
 * BM25 over `passages`. A score is multiplied by `yearlyDecay` for each year that its passage is older than the newest
 * one.
 */
export function createRetriever(passages: HelpCentrePassage[], yearlyDecay: number): Retriever {
  const index = new MiniSearch<HelpCentrePassage>({ fields: ["title", "text"], tokenize: extractTopicTerms });
  index.addAll(passages);
  const byId = new Map(passages.map((passage) => [passage.id, passage]));
  const newestUpdateMs = Math.max(...passages.map(({ updated }) => Date.parse(updated)));

  return (query, sections) => {
    const languages = ["English", detectLanguage(query)];
    return index
      .search(query, { boost: { title: 2 }, fuzzy: (term) => term.length > 4 && 0.2 })
      .flatMap(({ id, score }) => {
        const passage = byId.get(id);
        if (!passage || !languages.includes(passage.language)) return [];
        if (sections && !sections.includes(passage.section)) return [];
        const ageYears = (newestUpdateMs - Date.parse(passage.updated)) / YEAR_MS;
        return { ...passage, score: Number((score * yearlyDecay ** ageYears).toFixed(2)) };
      })
      .sort((a, b) => b.score - a.score)
      .slice(0, TOP_K)
      .flatMap(appendEnglishOriginal)
      .filter((hit, hitIndex, hits) => hits.findIndex(({ id }) => id === hit.id) === hitIndex);
  };
}

/** The English article is authoritative, so it is returned with each of its translations. */
function appendEnglishOriginal(hit: SearchHit): SearchHit[] {
  const original = hit.language !== "English" && ARTICLES.find(({ article }) => article === hit.article);
  return original ? [hit, { ...original, score: hit.score }] : [hit];
}
