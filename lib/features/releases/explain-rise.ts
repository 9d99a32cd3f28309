import { selectAnswer } from "@/db/answers";
import type { Db } from "@/db/db";
import { selectJudgement } from "@/db/judge";
import type { SampledAnswerRow } from "@/db/release-samples";
import { LLM_CHECKER } from "@/lib/diagnosis/diagnoser";
import { getFindingCause } from "@/lib/diagnosis/diagnosis";
import type { RiseExplanation } from "./differences-response";
import { getMeasuredCause } from "./rates";
import { loadAnswerSample, pickStableSample, type DocumentName } from "./answer-samples";
import type { TestedCause } from "./verdicts";

const SAMPLE_SIZE = 100;
const MAX_LISTED_GROUPS = 5;

function listMostFrequent<T extends object>(items: T[], key: (item: T) => string): (T & { answers: number })[] {
  return [...Map.groupBy(items, key).values()]
    .map((group) => ({ ...group[0]!, answers: group.length }))
    .sort((a, b) => b.answers - a.answers)
    .slice(0, MAX_LISTED_GROUPS);
}

export async function explainRise(
  db: Db,
  rows: SampledAnswerRow[],
  checker: string,
  cause: TestedCause,
): Promise<RiseExplanation> {
  const failedRows = pickStableSample(
    rows.filter((row) => getMeasuredCause(checker, row) === cause),
    SAMPLE_SIZE,
  );
  const documents: DocumentName[] = [];
  const findings: Omit<RiseExplanation["findings"][number], "answers">[] = [];
  for (const row of failedRows) {
    const stored = checker === LLM_CHECKER ? await selectJudgement(db, row) : await selectAnswer(db, row.id);
    const finding = stored?.diagnosis?.findings.find((candidate) => getFindingCause(candidate) === cause);
    if (!finding) continue;
    findings.push({ kind: finding.kind, message: finding.message, answerId: row.id });
    const chunk = (await loadAnswerSample(db, row))?.chunks[finding.pointer.chunk ?? -1];
    if (chunk) documents.push({ key: chunk.key, name: chunk.name });
  }
  return {
    cause,
    sampled: failedRows.length,
    documents: listMostFrequent(documents, ({ key }) => key).filter(({ answers }) => answers > 1),
    findings: listMostFrequent(findings, ({ kind }) => kind),
  };
}
