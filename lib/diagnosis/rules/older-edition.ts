import type { Answer, Chunk } from "@/lib/assembly/answer";
import { areSimilar, findConflict, haveDifferentFacets } from "../compare-chunks";
import type { Finding, Range } from "../diagnosis";
import type { DiagnosisContext, DiagnosisRule } from "../diagnosis-context";
import { formatDateParts, type Edition, getEdition, isLaterEdition, compareNumberLists } from "../edition";
import { rulesOutMismatch } from "../relevant-chunks";
import { formatChunkName, toRange } from "../wording";

/** Whether the conversation names the old edition's year or version, and not the new one's. */
function isRequested(old: Edition, next: Edition, { history, question }: Answer): boolean {
  const conversation = [...history.filter(({ role }) => role === "user").map(({ text }) => text), question].join("\n");
  const numbers: string[] = conversation.match(/\d+(?:\.\d+)*/g) ?? [];
  const listLabels = ({ date, version }: Edition): unknown[] => [date?.[0]?.toString(), version?.join(".")];
  return listLabels(old).some((label, index) => label !== listLabels(next)[index] && numbers.includes(label as string));
}

/** Whether `other` is a later edition of `used` that was in force when the answer was given. */
export function isSuperseded(used: Chunk, other: Chunk, answer: Answer): boolean {
  const [old, next] = [getEdition(used), getEdition(other)];
  if (!isLaterEdition(next, old) || (old.name && next.name && old.name !== next.name)) return false;
  const day = new Date(answer.startedAt / 1000);
  if (
    answer.startedAt &&
    compareNumberLists(next.date, [day.getUTCFullYear(), day.getUTCMonth() + 1, day.getUTCDate()]) > 0
  )
    return false;
  // The less metadata identifies the document, the more similar two editions of one passage must be.
  const minOverlap = !old.name || !next.name ? 0.6 : compareNumberLists(old.version, next.version) < 0 ? 0.15 : 0.25;
  return !haveDifferentFacets(used, other) && areSimilar(used, other, minOverlap) && !isRequested(old, next, answer);
}

function describeEditions(old: Edition, next: Edition): [old: string, next: string] {
  if (compareNumberLists(old.date, next.date) < 0)
    return [` from ${formatDateParts(old.date!)}`, `one from ${formatDateParts(next.date!)}`];
  if (compareNumberLists(old.version, next.version) < 0)
    return [` at version ${old.version!.join(".")}`, `one at version ${next.version!.join(".")}`];
  return ["", "current one"];
}

export function describeOlderEdition(
  { answer, expectation }: DiagnosisContext,
  chunk: number,
  newer: Chunk,
  claim?: Range,
): Finding {
  const index = answer.chunks.indexOf(newer);
  const [oldLabel, newLabel] = describeEditions(getEdition(answer.chunks[chunk]!), getEdition(newer));
  return {
    kind: "mismatch.older_edition",
    basis: expectation.agrees === false ? "proven" : "suspected",
    message: `The answer follows ${formatChunkName(answer, chunk)}, an old edition${oldLabel}, though ${index < 0 ? `the ${newLabel} was retrieved and dropped` : `chunk ${index + 1} is the ${newLabel}`}; remove the old one from the index.`,
    pointer: { text: claim && toRange(claim), chunk, needed: { id: newer.id, text: newer.text } },
  };
}

/**
 * Uses dates and versions in the metadata, so it needs no model and also covers dropped chunks, which no diagnoser
 * reads.
 */
export const findOlderEdition: DiagnosisRule = (context) => {
  const { answer, expectation } = context;
  const conflict = findConflict(context, (used, other) => isSuperseded(used, other, answer));
  if (!conflict || expectation.goldSeen.includes(conflict.chunk)) return [];
  // The user may have asked for that item of a series, such as a month's statement.
  const isWeak =
    answer.chunks.includes(conflict.other) && expectation.agrees !== false && rulesOutMismatch(context.prediction);
  return [{ ...describeOlderEdition(context, conflict.chunk, conflict.other, conflict.claim), isWeak }];
};
