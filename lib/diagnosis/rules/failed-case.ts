import type { DiagnosisRule } from "../diagnosis-context";
import { isFindingKind } from "../finding-kinds";

/** The failure that `ragcause eval` recorded when it compared the answer with its golden case. */
export const findFailedCase: DiagnosisRule = ({ answer: { expected } }) => {
  if (!expected.failure) return [];
  // `kind` comes from a span attribute, so it can be any string.
  const { kind, message } = expected.failure;
  return [{ kind: isFindingKind(kind) ? kind : "golden_failed", message, basis: "proven", pointer: {} }];
};
