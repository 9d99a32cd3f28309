import type { Answer, LocatedAnswer } from "@/lib/assembly/answer";
import { assembleLocatedAnswers } from "@/lib/assembly/assemble-answers";
import type { Span } from "@/lib/ingest/otlp/span";
import { diagnoseAnswer } from "./diagnose-answer";
import type { Diagnosis } from "./diagnosis";
import { lexicalDiagnoser } from "./lexical/lexical-diagnoser";
import { createUndeterminedDiagnosis } from "./undiagnosed";

export const MAX_DIAGNOSED_CHUNKS = 2000;
const TOO_MANY_CHUNKS_MESSAGE = `Diagnosis supports at most ${MAX_DIAGNOSED_CHUNKS.toLocaleString("en-US")} chunks per answer; record only those that reach the reranker or the prompt.`;

export interface DiagnosedAnswers {
  answers: (LocatedAnswer & { diagnosis: Diagnosis | null })[];
}

/** Returns null for an answer that is still being generated. */
export async function diagnoseIfFinished(
  answer: Answer,
  diagnoser = lexicalDiagnoser,
  addTeamRules?: (answer: Answer) => Promise<Answer>,
  comment?: string,
): Promise<Diagnosis | null> {
  if (answer.chunks.length > MAX_DIAGNOSED_CHUNKS) return createUndeterminedDiagnosis(TOO_MANY_CHUNKS_MESSAGE);
  // With no root span, no answer and no error, the model is most likely still generating.
  const isFinished =
    answer.complete ||
    answer.answer !== null ||
    answer.error !== null ||
    ["interrupted", "error"].includes(answer.finishReason ?? "") ||
    answer.gaps.some(({ kind }) => kind === "content_missing" || kind === "content_external");
  return isFinished ? diagnoseAnswer((await addTeamRules?.(answer)) ?? answer, diagnoser, comment) : null;
}

/** Assembles and diagnoses the answers of one trace. */
export async function analyseSpans(
  spans: Span[],
  diagnoser = lexicalDiagnoser,
  addTeamRules?: (answer: Answer) => Promise<Answer>,
  comment?: string,
): Promise<DiagnosedAnswers> {
  const answers: DiagnosedAnswers["answers"] = [];
  for (const located of assembleLocatedAnswers(spans))
    answers.push({ ...located, diagnosis: await diagnoseIfFinished(located.answer, diagnoser, addTeamRules, comment) });
  return { answers };
}
