import type { ConfusionCell } from "@/lib/shared/stats/agreement";
import { assessGrader } from "./assess-grader";
import { listGraders, type CalibrationCase, type Grader } from "./graders";
import type { GraderAssessment } from "./responses";

export interface CalibratedGrader extends Pick<Grader, "id" | "name" | "rule" | "noun">, GraderAssessment {
  /** `times` holds the `at` of each answer in the cell. */
  cells: (ConfusionCell & { times: number[] })[];
}

/** Assesses each grader that has a prediction and a ground truth for at least one of `cases`. */
export function calibrateGraders(cases: CalibrationCase[], isAgainstGold: boolean): CalibratedGrader[] {
  return listGraders(cases, isAgainstGold).flatMap((grader) => {
    const cellsByLabels = new Map<string, CalibratedGrader["cells"][number]>();
    for (const calibrationCase of cases) {
      const [actual, predicted] = [grader.getActualLabel(calibrationCase), grader.getPredictedLabel(calibrationCase)];
      if (actual === null || predicted === null) continue;
      const key = JSON.stringify([actual, predicted]);
      const cell = cellsByLabels.get(key) ?? { truth: actual, said: predicted, count: 0, times: [] };
      cell.count = cell.times.push(calibrationCase.at);
      cellsByLabels.set(key, cell);
    }
    const { id, name, rule, noun } = grader;
    const cells = [...cellsByLabels.values()];
    return cells.length ? { id, name, rule, noun, ...assessGrader(cells, noun), cells } : [];
  });
}
