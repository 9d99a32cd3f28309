import { CAUSE_DISPLAY } from "@/components/evidence/causes";
import { BAD_LABEL } from "@/lib/features/reviews/calibration/assess-grader";

/**
 * Returns the display text of `label` on the actual ("truth") or predicted ("said") axis of a grader's confusion
 * matrix.
 */
export function formatMatrixLabel(grader: string, axis: "truth" | "said", label: string): string {
  if (grader === "router") return label;
  if (grader === "cause") return Object.entries(CAUSE_DISPLAY).find(([cause]) => cause === label)?.[1].label ?? label;
  return axis === "truth" ? (label === BAD_LABEL ? "Bad" : "Good") : label === BAD_LABEL ? "Flagged" : "Passed";
}
