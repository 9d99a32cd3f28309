import { selectAnswer } from "@/db/answers";
import { selectLatestJudgement } from "@/db/judge";
import { getSetting } from "@/db/settings";
import { hashLlmInput } from "@/lib/diagnosis/llm/llm-diagnoser";
import { loadAnswer } from "@/lib/pipeline/load-answer";
import type { JobHandler } from "@/lib/server/job";
import { buildJudgement, NO_PREDICTION } from "./build-judgement";

/**
 * Rebuilds the LLM's diagnosis of an answer that was analysed again, from the stored prediction. If the LLM's input has
 * changed, the answer needs another call instead. It makes no call itself, so it runs with the judge off.
 */
export const staleJudgementHandler: JobHandler = {
  concurrency: 20,
  async run({ db, writer }, { id }) {
    const reanalyses = await getSetting(db, "reanalyses");
    const row = await selectAnswer(db, id);
    const { state, prediction, digest, result, version } = (row && (await selectLatestJudgement(db, row))) ?? {};
    if (row && state !== "stale") return;
    const answer = row && (await loadAnswer(db, row))?.answer;
    if (!answer || !prediction || !result || !version || digest !== hashLlmInput(answer))
      return await writer.storeJudgement(id, { ...NO_PREDICTION, state: "retry", isSampled: false });
    const judgement = buildJudgement(answer, prediction, { model: result.model, version });
    await writer.storeJudgement(id, { ...judgement, basis: { revision: row.revision, reanalyses } });
  },
};
