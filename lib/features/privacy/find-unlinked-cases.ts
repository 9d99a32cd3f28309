import { setImmediate } from "node:timers/promises";
import { selectAnswer } from "@/db/answers";
import type { CaseSource } from "@/db/case-sources";
import type { Db } from "@/db/db";
import { scanCases, type GoldenCaseRow } from "@/db/golden-cases";
import type { Answer, ChatMessage } from "@/lib/assembly/answer";
import { assembleAnswers } from "@/lib/assembly/assemble-answers";
import { isExportedRecord } from "@/lib/ingest/files/export-format";
import { ensureCaseId } from "@/lib/ingest/files/golden-case";
import { splitAtMaskTags } from "@/lib/shared/text/mask-tags";
import { loadReadableTrace } from "@/lib/pipeline/traces/load-trace";

/** What is stored of an end user. `userIds` are the forms in which their id may be stored. */
export interface UserRecords {
  userIds: string[];
  askedTraceIds: string[];
  votedTraceIds: string[];
}

const getDefaultCaseId = (question: string, history: ChatMessage[]): string =>
  ensureCaseId({ question: question.trim(), history: history.map((turn) => ({ ...turn, text: turn.text.trim() })) })
    .caseId;
const formatExchange = (question: string, answer: string): string => JSON.stringify([question.trim(), answer.trim()]);

/**
 * Returns a predicate for the cases that are another turn of a conversation of `answers`. A case with the same question
 * as one of `answers` does not count, because other users ask it too.
 */
function createConversationMatcher(answers: Answer[]): (row: GoldenCaseRow) => boolean {
  const earlierTurnIds = new Set(
    answers.flatMap(({ history }) =>
      history.flatMap(({ role, text }, index) =>
        role === "user" ? getDefaultCaseId(text, history.slice(0, index)) : [],
      ),
    ),
  );
  for (const { question, history } of answers) earlierTurnIds.delete(getDefaultCaseId(question ?? "", history));
  const exchanges = new Set(
    answers.flatMap(({ question, answer }) => (question && answer ? formatExchange(question, answer) : [])),
  );
  return ({ id, value: { history = [] } }) =>
    earlierTurnIds.has(id) ||
    history.some((turn, index) => exchanges.has(formatExchange(turn.text, history[index + 1]?.text ?? "")));
}

/** Only an email address or its mask tag counts, because another id, such as "1", can occur in any text. */
function containsUserEmail({ value }: GoldenCaseRow, userIds: string[]): boolean {
  const text = [value.question, ...(value.history ?? []).map((turn) => turn.text), JSON.stringify(value.metadata)].join(
    "\n",
  );
  return userIds.some(
    (id) =>
      (id.includes("@") || splitAtMaskTags(id).length > 1) &&
      new RegExp(`(?<![\\w.+-])${RegExp.escape(id)}(?![\\w-]|\\.\\w)`, "i").test(text),
  );
}

/**
 * Finds the user's cases that no row of `sources` links to them. Version 0.1.0 recorded no source for a case imported
 * from an export, and no user for a case whose trace it deleted.
 */
export async function findUnlinkedCases(
  db: Db,
  project: string,
  sources: CaseSource[],
  { userIds, askedTraceIds, votedTraceIds }: UserRecords,
): Promise<CaseSource[]> {
  const attributedAnswerIds = new Set(sources.flatMap(({ answerId, userId }) => (userId === null ? [] : answerId)));
  const [askedTraces, votedTraces] = [new Set(askedTraceIds), new Set(votedTraceIds)];
  const matches: CaseSource[] = [];
  const orphans: { source: CaseSource; row: GoldenCaseRow }[] = [];
  for await (const page of scanCases(db, project)) {
    // Other reports share this thread.
    await setImmediate();
    for (const row of page) {
      const { metadata = {} } = row.value;
      const answerId = row.answerId ?? (isExportedRecord(metadata) ? metadata.answerId : null);
      if (!answerId || attributedAnswerIds.has(answerId)) continue;
      const source = { project, caseId: row.id, answerId, userId: null };
      if (askedTraces.has(answerId.slice(0, 32))) matches.push(source);
      else if (!(await selectAnswer(db, answerId))) orphans.push({ source, row });
    }
  }
  if (orphans.length === 0) return matches;

  const answers: Answer[] = [];
  for (const traceId of askedTraceIds) {
    await setImmediate();
    const spans = (await loadReadableTrace(db, traceId))?.spans ?? [];
    answers.push(...assembleAnswers(spans).filter(({ userId }) => userId !== null && userIds.includes(userId)));
  }
  const isInConversation = createConversationMatcher(answers);
  for (const { source, row } of orphans)
    if (votedTraces.has(source.answerId.slice(0, 32)) || isInConversation(row) || containsUserEmail(row, userIds))
      matches.push(source);
  return matches;
}
