/** Each pipeline stage at which a needed passage can be lost, with its description and suggested fix. */
export const LOSS_MESSAGES = {
  not_retrieved: {
    what: "was not retrieved",
    fix: "check that it is indexed and that this question’s search finds it",
  },
  grade: { what: "was retrieved but dropped by the grader", fix: "make the grader less strict" },
  rerank: { what: "was retrieved but dropped by the reranker", fix: "keep more chunks after reranking" },
  retry: { what: "was retrieved but thrown away by a retry", fix: "keep the first search’s chunks when retrying" },
  cut: { what: "was retrieved but cut from the prompt", fix: "raise the prompt’s context limit, or rank it higher" },
} as const;

export type PassageLoss = keyof typeof LOSS_MESSAGES;
