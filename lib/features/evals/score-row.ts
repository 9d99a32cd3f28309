import type { CaseFailure } from "@/lib/assembly/answer";
import { isRecord } from "@/lib/assembly/conventions/values";
import { isBadClaim } from "@/lib/diagnosis/build-claims";
import { formatCheckerId } from "@/lib/diagnosis/checker-id";
import type { Diagnoser } from "@/lib/diagnosis/diagnoser";
import { getFindingCause, compareCauses, isFailure, type Cause } from "@/lib/diagnosis/diagnosis";
import { isRefusalExpected } from "@/lib/diagnosis/expectation";
import { SCORE_NAMES } from "@/lib/diagnosis/scores";
import { quoteText } from "@/lib/diagnosis/wording";
import type { ImportRow } from "@/lib/ingest/files/row";
import { createRowTraceBuilder, toDecodedSpans } from "@/lib/ingest/files/row-trace";
import { LlmReplyError } from "@/lib/shared/outbound/llm-errors";
import { computeRetrievalScores } from "@/lib/shared/stats/retrieval";
import { truncateLine } from "@/lib/shared/text/clean-text";
import type { AnswerView } from "@/lib/pipeline/views/views";
import { findFailedCheck } from "./case-checks";
import { createCaseKey, hashValue, normalizeLine } from "./case-key";
import { checkTrace } from "./check-trace";
import { findRepeat } from "./find-repeat";
import { matchGoldChunks } from "./gold";
import { removeMaskedExpectations } from "./masked-expectations";
import type { EvalResult } from "@/lib/pipeline/views/eval-result";
import type { FindingKind } from "@/lib/diagnosis/finding-kinds";

export interface RowScore {
  result: EvalResult;
  failure: CaseFailure | null;
}

export interface ScoredRow extends RowScore {
  row: ImportRow;
}

type Verdict = Pick<EvalResult, "status" | "reason"> & { kind?: FindingKind };

// The copy releases the whole row, which a slice would keep in memory. A truncated last token is dropped, because the
// server cannot recognize part of a key or an email address to mask it.
const copyTruncated = (text: string, maxLength: number): string =>
  structuredClone(
    text.length > maxLength
      ? truncateLine(text, maxLength).replace(/[\w@.%+-]{1,80}…$/, "…")
      : truncateLine(text, maxLength),
  );
const createFailedVerdict = (reason: string, kind?: FindingKind): Verdict => ({ status: "failed", reason, kind });
const PASSED: Verdict = { status: "passed", reason: null };

/** A row with an answer did not fail, regardless of its `error` column. */
function extractRowError({ answer, metadata: { error } }: ImportRow): string | undefined {
  const message = isRecord(error) ? error.message : error;
  const isError =
    !answer && typeof message === "string" && !/^\s*(?:|0|false|no|none|null|nan|n\/a)\s*$/i.test(message);
  return isError ? message : undefined;
}

function listExpectations(row: ImportRow, goldCount: number): string[] {
  const valuesByName = {
    "gold chunks": goldCount,
    "a reference": row.answer && row.reference,
    "an expected route": row.expectedRoute,
    "expected tools": row.expectedTools?.length,
    "facts to check": (row.mustInclude?.length ?? 0) + (row.mustNotInclude?.length ?? 0),
    "an expected refusal": row.expectRefusal,
    "rules to follow": row.mustFollow?.length,
    "a bad answer": row.badAnswers?.length,
  };
  return Object.entries(valuesByName).flatMap(([name, value]) => (value ? name : []));
}

function judgeRetrieval(row: ImportRow, gold: ReturnType<typeof matchGoldChunks>, k: number): Verdict {
  if (gold.count === 0) {
    return row.expectedRoute || row.expectedTools?.length
      ? PASSED
      : { status: "unscorable", reason: "The row has no answer and no gold chunks." };
  }
  if (!row.chunks) return { status: "unjudged", reason: "The row has no answer and no chunks." };
  const rank = gold.ranking.findIndex((goldIndexes) => goldIndexes.length > 0) + 1;
  if (rank === 0) return createFailedVerdict("No gold chunk was retrieved.");
  return rank > k ? createFailedVerdict(`The first gold chunk is at rank ${rank}, below the top ${k}.`) : PASSED;
}

/** Whether the answer admits that its chunks lack the facts, in a case that only forbids a wrong fact. */
function isHonestRefusal(row: ImportRow, { diagnosis, expected }: AnswerView): boolean {
  return (
    diagnosis?.outcome === "refusal" &&
    diagnosis.measuredCause === "missing_context" &&
    !diagnosis.claims.some(isBadClaim) &&
    Boolean(row.badAnswers?.some(({ fault = "fact" }) => fault === "fact")) &&
    !(row.reference || row.mustInclude?.length || expected.chunks.length)
  );
}

function judgeAnswerRow(row: ImportRow, view: AnswerView): Verdict {
  if (!view.diagnosis) return { status: "unjudged", reason: "The answer could not be diagnosed." };
  if (isHonestRefusal(row, view)) return PASSED;
  const { measuredCause, reason, outcome, matchesReference: agrees } = view.diagnosis;
  const expectsRefusal = isRefusalExpected(view);
  if (isFailure(measuredCause)) return createFailedVerdict(reason);
  if (outcome === "refusal" && expectsRefusal) return PASSED;
  // The case's required facts take precedence over the comparison with the reference.
  const hasFacts = Boolean(row.mustInclude?.length);
  if (!hasFacts && row.reference && !expectsRefusal && (agrees === false || (outcome === "refusal" && !agrees)))
    return createFailedVerdict(`The answer differs from the reference, ${quoteText(row.reference, 120)}.`);
  const isChecked = hasFacts || row.mustNotInclude?.length || row.badAnswers?.length || agrees;
  const isUndetermined = measuredCause === "undetermined";
  if (outcome === "checker_failed" || (isUndetermined && !isChecked)) return { status: "unjudged", reason };
  return PASSED;
}

/** A check that could not run has not passed. */
function checkMissingFields(row: ImportRow): Verdict | undefined {
  const checked = {
    answer: row.mustInclude?.length || row.mustNotInclude?.length || row.expectRefusal,
    route: row.expectedRoute,
    toolsCalled: row.expectedTools?.length,
  };
  const missingField = (["answer", "route", "toolsCalled"] as const).find((field) => checked[field] && !row[field]);
  return missingField
    ? { status: "unjudged", reason: `The case checks "${missingField}", but the row has no such field.` }
    : undefined;
}

async function judgeRepeat(
  { badAnswers }: ImportRow,
  view: AnswerView,
  diagnoser: Diagnoser,
): Promise<Verdict | undefined> {
  try {
    const reason = badAnswers && view.answer ? await findRepeat(badAnswers, view, diagnoser) : null;
    return reason ? createFailedVerdict(reason) : undefined;
  } catch (error) {
    if (!(error instanceof LlmReplyError)) throw error;
    return { status: "unjudged", reason: `The LLM did not compare the answer with the bad answer. ${error.message}` };
  }
}

async function buildRowScore(row: ImportRow, view: AnswerView, diagnoser: Diagnoser, k: number): Promise<RowScore> {
  const { diagnosis } = view;
  const gold = matchGoldChunks(row);
  const error = extractRowError(row);
  const expectsRefusal = isRefusalExpected(view);
  const check = error ? { kind: "error.pipeline" as const, message: error } : findFailedCheck(row, view);
  const measured: Cause = diagnosis?.measuredCause ?? "undetermined";
  let verdict: Verdict;
  if (error) verdict = { status: "errored", reason: error, kind: check?.kind };
  else if (diagnosis && measured === "route") verdict = createFailedVerdict(diagnosis.reason);
  else verdict = row.answer ? judgeAnswerRow(row, view) : judgeRetrieval(row, gold, k);

  const checkCause = check && getFindingCause(check);
  const overridesCause = checkCause && compareCauses(checkCause, measured) <= 0;
  if (check && !error && (overridesCause || verdict.status !== "failed"))
    verdict = createFailedVerdict(check.message, check.kind);
  // Chunk ids alone decide a retrieval-only row, although the diagnosis has no text to read.
  const isJudgedByIds = !row.answer && row.chunks && gold.count > 0 && measured === "undetermined";
  const decidedCause = overridesCause
    ? checkCause
    : isJudgedByIds
      ? gold.ranking.flat().length
        ? "none"
        : "missing_context"
      : null;
  if (verdict.status !== "failed") verdict = (await judgeRepeat(row, view, diagnoser)) ?? verdict;
  if (verdict.status === "passed" || verdict.status === "unscorable") verdict = checkMissingFields(row) ?? verdict;

  const earlierQuestions =
    row.history?.filter(({ role }) => role === "user").map(({ text }) => normalizeLine(text)) ?? [];
  const goldIds = [...(row.goldChunkIds ?? []), ...(row.goldChunks ?? []).map(({ id }) => id)];
  const hasRefusalExpectation = expectsRefusal || row.reference || gold.count || row.mustInclude?.length;
  const result: EvalResult = {
    caseId: row.caseId ? copyTruncated(row.caseId, 200) : null,
    key: createCaseKey(row.caseId, row.question),
    variant: row.caseId
      ? ""
      : hashValue([earlierQuestions, row.reference, [...new Set(goldIds)].sort(), row.mustInclude]),
    release: view.release,
    question: copyTruncated(row.question, 240),
    answer: row.answer ? copyTruncated(row.answer, 400) : null,
    status: verdict.status,
    measured: decidedCause ?? measured,
    cause: decidedCause ?? view.cause ?? "undetermined",
    reason: verdict.reason && copyTruncated(verdict.reason, 500),
    mustPass: row.mustPass ?? false,
    expects: listExpectations(row, gold.count),
    retrieval: gold.count && !error ? computeRetrievalScores(gold.ranking, gold.count, k) : null,
    retrieved: Boolean(row.chunks),
    scores: Object.fromEntries(
      SCORE_NAMES.map((name) => [name, diagnosis?.scores[name].value ?? null]),
    ) as EvalResult["scores"],
    refusal:
      row.answer && hasRefusalExpectation
        ? { expected: expectsRefusal, given: diagnosis?.outcome === "refusal" }
        : null,
    route: row.expectedRoute && !error ? { expected: copyTruncated(row.expectedRoute, 200), given: view.route } : null,
    // Runs by two models are not comparable, so the result says which one it was.
    checker: diagnosis ? formatCheckerId(diagnosis) : null,
  };
  const failure =
    verdict.status === "failed" || error
      ? { kind: verdict.kind ?? "golden_failed", message: result.reason ?? "" }
      : null;
  return { result, failure };
}

/** Diagnoses a row and checks it against its case's expectations, with retrieval scored at `k`. */
export async function scoreRow(inputRow: ImportRow, diagnoser: Diagnoser, k: number): Promise<RowScore> {
  const row = removeMaskedExpectations(inputRow);
  // A prompt of another cause may be the fault itself, which a fixed pipeline no longer follows.
  const system = row.system ?? row.badAnswers?.findLast(({ cause }) => cause === "instruction")?.system;
  const spans = toDecodedSpans(createRowTraceBuilder("eval")({ ...row, system }));
  const [view] = await checkTrace({ spans, scores: [] }, diagnoser, row.mustFollow ?? []);
  return await buildRowScore(row, view!, diagnoser, k);
}
