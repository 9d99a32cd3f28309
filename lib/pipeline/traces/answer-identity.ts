import type { AnswerRow } from "@/db/answers";
import type { Answer, AnswerLocation, LocatedAnswer } from "@/lib/assembly/answer";
import { reserveAnswerId, createAnswerId, offsetAnswerId } from "@/lib/assembly/answer-id";
import { truncateLine } from "@/lib/shared/text/clean-text";
import { MAX_ROW_QUESTION_LENGTH } from "./analysis";

// Reviews, judgements, golden cases and links hold an answer's id. The id therefore stays with the answer that contains
// the row's anchor span, whatever spans arrive later.

export type StoredIdentity = Pick<AnswerRow, "id" | "anchorSpanId" | "project" | "question" | "at">;

/** An answer as it was just assembled, with the id that assembly proposes. */
export interface IdentityCandidate {
  row: Pick<AnswerRow, "traceId" | "id" | "project" | "question" | "at">;
  location: AnswerLocation;
  hasRetrievalStage: boolean;
}

/** A row stored by 0.1.0 has no anchor. It matches the candidate with the same question and the closest start time. */
function matchByQuestion<T extends Pick<IdentityCandidate, "row">>(
  stored: StoredIdentity,
  candidates: T[],
): T | undefined {
  const sameProject = candidates.filter(({ row }) => row.project === stored.project);
  const sameQuestion = sameProject.filter(({ row }) => row.question === stored.question);
  const getDistance = ({ row }: T): number => Math.abs(row.at - stored.at);
  return (sameQuestion.length > 0 ? sameQuestion : sameProject).sort((a, b) => getDistance(a) - getDistance(b))[0];
}

/** Pinned projects may use the same span ids, so the answer must have spans of the row's project too. */
function matchByAnchor<T extends Pick<IdentityCandidate, "location">>(
  stored: StoredIdentity,
  candidates: T[],
): T | undefined {
  return candidates.find(
    ({ location }) => location.projects.includes(stored.project) && location.spanIds.includes(stored.anchorSpanId!),
  );
}

/** Returns the element of `answers` that corresponds to the `stored` row, with the row's id. */
export function matchStoredAnswer(answers: LocatedAnswer[], stored: StoredIdentity): Answer | undefined {
  const candidates = answers.map(({ answer, location }) => {
    const question = answer.question && truncateLine(answer.question, MAX_ROW_QUESTION_LENGTH);
    return {
      answer,
      location,
      row: { traceId: answer.traceId, id: answer.id, project: answer.project, question, at: answer.startedAt },
    };
  });
  const match = stored.anchorSpanId === null ? matchByQuestion(stored, candidates) : matchByAnchor(stored, candidates);
  return match && { ...match.answer, id: stored.id };
}

type Identity = Pick<AnswerRow, "id" | "anchorSpanId">;

/**
 * 0.1.0 numbered a project's answers in order, and merged a session's into one when the root span arrived. Their
 * reviews and links outlived that, so the turns get their numbers back.
 */
function listOrdinalIds(storedRows: StoredIdentity[], candidates: IdentityCandidate[]): Map<IdentityCandidate, string> {
  const projects = new Set(storedRows.filter((row) => row.anchorSpanId === null).map(({ project }) => project));
  const numbered = candidates.filter(({ row, hasRetrievalStage }) => hasRetrievalStage && projects.has(row.project));
  const groups = [...Map.groupBy(numbered, ({ row }) => row.project).values()];
  return new Map(
    groups.flatMap((group) => group.map((turn, index) => [turn, offsetAnswerId(createAnswerId(turn.row), index)])),
  );
}

/** The id and anchor of each of `candidates`, given the rows that they replace and the ids of the other rows. */
export function assignIdentities(
  storedRows: (StoredIdentity & Pick<AnswerRow, "reviewed">)[],
  candidates: IdentityCandidate[],
  unchangedIds: string[] = [],
): Identity[] {
  const inherited = new Map<IdentityCandidate, StoredIdentity>();
  const bySpanId = Map.groupBy(
    storedRows.length > 0
      ? candidates.flatMap((candidate) => candidate.location.spanIds.map((id) => [id, candidate] as const))
      : [],
    ([spanId]) => spanId,
  );
  // Where two answers have become one, a reviewed one's id survives.
  for (const stored of storedRows.toSorted((a, b) => Number(b.reviewed) - Number(a.reviewed))) {
    const match =
      stored.anchorSpanId === null
        ? matchByQuestion(
            stored,
            candidates.filter((candidate) => !inherited.has(candidate)),
          )
        : matchByAnchor(stored, bySpanId.get(stored.anchorSpanId)?.map(([, candidate]) => candidate) ?? []);
    if (match) inherited.getOrInsert(match, stored);
  }
  const takenIds = new Set([...unchangedIds, ...inherited.values().map(({ id }) => id)]);
  const ordinalIds = listOrdinalIds(storedRows, candidates);
  return candidates.map((candidate) => {
    const stored = inherited.get(candidate);
    const ordinalId = ordinalIds.get(candidate);
    const preferredId = ordinalId && !takenIds.has(ordinalId) ? ordinalId : candidate.row.id;
    return {
      id: stored?.id ?? reserveAnswerId(preferredId, takenIds),
      anchorSpanId: stored?.anchorSpanId ?? candidate.location.anchorSpanId,
    };
  });
}
