import type { HelpCentreSection } from "./documents/passage";
import { gradeChunks, refineHits, type GradedHit } from "./graders";
import type { SearchHit, Retriever } from "./retriever";
import { buildDocumentAttributes, traceStage, type TracingScope } from "./tracing";

export interface SearchSources {
  helpCentre: Retriever;
  forum: Retriever;
}

/** Corrective RAG: retrieve, grade, fall back to the forum when nothing is graded correct, then refine. */
export async function runCorrectiveSearch(
  scope: TracingScope,
  sources: SearchSources,
  query: string,
  sections?: HelpCentreSection[],
): Promise<SearchHit[]> {
  async function searchAndGrade(name: string, search: () => SearchHit[]): Promise<GradedHit[]> {
    const hits = await traceStage(scope, { name, kind: "RETRIEVER", input: query }, (span) => {
      const retrievedHits = search();
      span.setAttributes(buildDocumentAttributes("retrieval.documents", retrievedHits));
      return retrievedHits;
    });
    return traceStage(scope, { name: "grade_chunks", kind: "EVALUATOR", input: query }, (span) => {
      const gradedHits = gradeChunks(query, hits);
      span.setAttributes({
        "output.value": JSON.stringify(gradedHits.map(({ id, grade }) => ({ id, grade }))),
        "output.mime_type": "application/json",
      });
      return gradedHits;
    });
  }

  const candidates = await searchAndGrade("search_help_centre", () => sources.helpCentre(query, sections));
  if (!candidates.some(({ grade }) => grade === "correct")) {
    candidates.push(...(await searchAndGrade("search_forum", () => sources.forum(query))));
  }
  return traceStage(scope, { name: "refine", kind: "RERANKER" }, (span) => {
    const refinedHits = refineHits(candidates);
    span.setAttributes({
      "reranker.query": query,
      ...buildDocumentAttributes("reranker.input_documents", candidates),
      ...buildDocumentAttributes("reranker.output_documents", refinedHits),
    });
    return refinedHits;
  });
}
