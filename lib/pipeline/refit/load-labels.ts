import { setImmediate } from "node:timers/promises";
import { type AnswerRow, selectAnswer } from "@/db/answers";
import { countAnswersByDimension } from "@/db/counts";
import type { Db } from "@/db/db";
import type { LabelledAnswer } from "@/db/labelled-answers";
import { MODEL_CAUSES } from "@/lib/diagnosis/diagnoser";
import { isFailure } from "@/lib/diagnosis/diagnosis";
import { sumBy } from "@/lib/shared/stats/summaries";
import { UNDIAGNOSED } from "@/lib/pipeline/views/filter";
import type { RefitLabel, RefitStratum } from "./evaluate-refit";

/** Bounds the time of a fit. */
const MAX_STRATUM_LABEL_COUNT = 700;

/** Not by the column `flagged`, which depends on the label itself. */
function getStratum({ rating, measured }: Pick<AnswerRow, "rating" | "measured">): RefitStratum {
  if (rating === "down") return "complained";
  return measured !== UNDIAGNOSED && isFailure(measured) ? "flagged" : "rest";
}

/** Loads the features of `labelledAnswers`, and weights each label by the number of answers that it represents. */
export async function loadLabels(db: Db, project: string, labelledAnswers: LabelledAnswer[]): Promise<RefitLabel[]> {
  // Copies of one answer would leak between folds, so only the first is kept.
  const rowsByFeatures = new Map<string, LabelledAnswer & { row: AnswerRow }>();
  for (const labelled of labelledAnswers) {
    // Reports share this thread.
    await setImmediate();
    const row = await selectAnswer(db, labelled.id);
    const key = row?.diagnosis?.features?.join();
    if (row && key && !rowsByFeatures.has(key)) rowsByFeatures.set(key, { ...labelled, row });
  }
  const traffic = await countAnswersByDimension(db, { project, expired: false }, ["rating", "measured"]);
  return [...Map.groupBy(rowsByFeatures.values(), ({ row }) => getStratum(row))].flatMap(([stratum, members]) => {
    const sample = members.slice(0, MAX_STRATUM_LABEL_COUNT);
    const weight = sumBy(traffic, (cell) => (getStratum(cell) === stratum ? cell.answers : 0)) / sample.length;
    return sample.flatMap(({ row, cause, source }) => {
      const { features, impliedCauses, findings } = row.diagnosis!;
      const label = MODEL_CAUSES.findIndex((modelCause) => modelCause === cause);
      // A prompt injection in a chunk may have worked on the LLM too.
      const isUntrusted = source === "llm" && findings.some(({ kind }) => kind === "injected_instruction");
      if (!impliedCauses || label < 0 || isUntrusted) return [];
      return { features: features!, label, weight, impliedCauses, source, stratum };
    });
  });
}
