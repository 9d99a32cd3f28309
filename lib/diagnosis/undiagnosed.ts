import { assembleLocatedAnswers } from "@/lib/assembly/assemble-answers";
import type { Span } from "@/lib/ingest/otlp/span";
import type { DiagnosedAnswers } from "./analyse-spans";
import type { Diagnosis } from "./diagnosis";

export function createUndeterminedDiagnosis(reason: string): Diagnosis {
  return {
    cause: "undetermined",
    basis: "suspected",
    reason,
    confidence: 0,
    risk: 0,
    claims: [],
    findings: [],
    suspicion: null,
    outcome: "checker_failed",
    checker: "none",
  };
}

export function createSkippedDiagnosis(reason: string): Diagnosis {
  return createUndeterminedDiagnosis(
    `Diagnosis was skipped, because ${reason}; check the answer against its chunks manually, and report the trace as a bug.`,
  );
}

/**
 * The answers of a trace whose diagnosis failed. They remain viewable, with an `undetermined` cause that states
 * `reason`.
 */
export function buildUndiagnosedAnswers(spans: Span[], reason: string): DiagnosedAnswers {
  const diagnosis = createSkippedDiagnosis(reason);
  return { answers: assembleLocatedAnswers(spans).map((located) => ({ ...located, diagnosis })) };
}
