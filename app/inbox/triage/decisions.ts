import { CAUSE_DISPLAY } from "@/components/evidence/causes";
import { clearDraft, type ReviewDraft, applyDraft, editDraft, useDrafts } from "@/components/review/drafts";
import type { Cause } from "@/lib/diagnosis/diagnosis";
import { buildHref } from "@/lib/shared/text/build-href";
import { AppError, hasErrorCode } from "@/lib/shared/errors";
import type { Review } from "@/lib/diagnosis/review";
import type { AnswerSummary } from "@/lib/pipeline/views/responses";
import type { AnswerView } from "@/lib/pipeline/views/views";
import { enqueueOutboxJob } from "./outbox";
import { type TriageQueue, callApiWithTimeout, getSelectedAnswer } from "./queue";

export interface DecisionActions {
  /**
   * Reviews the selected answer with `cause` (default: the displayed cause), then selects the next undecided answer.
   */
  decide: (cause?: Cause) => void;
  undo: () => void;
}

interface DecisionRecord {
  item: AnswerSummary;
  previousReview: Review | null;
  draft: ReviewDraft | undefined;
  /** The `time` of the stored review. Undefined until it is saved. */
  time?: string;
}

const isConflict = (error: unknown): boolean => hasErrorCode(error, "conflict");

/** Applies decisions optimistically and sends them to the server through the outbox. */
export function createDecisions(queue: TriageQueue, blind: boolean): DecisionActions {
  const { getState: get, setState: set } = queue;
  const decisionHistory: DecisionRecord[] = [];
  /** The last known server-side review of each answer, by answer id. */
  const serverReviews = new Map<string, Review | null>();

  function setLocalReview(id: string, review: Review | null): void {
    set({ reviews: { ...get().reviews, [id]: review }, decided: decisionHistory.map(({ item }) => item.id) });
  }

  /** Removes the local decisions on answer `id` and shows the server's review. */
  function discardLocalDecisions(id: string): void {
    decisionHistory.splice(0, Infinity, ...decisionHistory.filter(({ item }) => item.id !== id));
    setLocalReview(id, blind ? null : (serverReviews.get(id) ?? null));
  }

  async function fetchServerReview(id: string): Promise<Review | null> {
    const { review } = await callApiWithTimeout<AnswerView>("GET", `/answers/${id}`);
    serverReviews.set(id, review);
    return review;
  }

  async function saveDecision(
    record: DecisionRecord,
    decision: Pick<Review, "cause" | "note" | "corrections">,
  ): Promise<void> {
    const { id } = record.item;
    const replaces = serverReviews.get(id)?.time ?? null;
    try {
      const review = await callApiWithTimeout<Review>("POST", `/answers/${id}/review`, {
        ...decision,
        blind,
        replaces,
      });
      // A review that equals the current one is not stored, so there is nothing to revert.
      record.time = blind || review.time !== replaces ? review.time : undefined;
      serverReviews.set(id, review);
      if (decisionHistory.includes(record)) clearDraft(id, record.draft);
    } catch (error) {
      if (!isConflict(error)) throw error;
      const conflictingReview = await fetchServerReview(id);
      if (!conflictingReview) throw error;
      const note = conflictingReview.note ? ` Their note: ${conflictingReview.note}` : "";
      throw new AppError(
        "conflict",
        `${conflictingReview.reviewer ?? "Someone else"} has just reviewed it as “${CAUSE_DISPLAY[conflictingReview.cause].label}”.${note}`,
      );
    }
  }

  async function revertDecision({ item: { id }, time, previousReview }: DecisionRecord): Promise<void> {
    try {
      if (time)
        serverReviews.set(
          id,
          (
            await callApiWithTimeout<{ review: Review | null }>(
              "DELETE",
              buildHref(`/answers/${id}/review`, { time, blind }),
            )
          ).review,
        );
    } catch (error) {
      if (!isConflict(error)) throw error;
      await fetchServerReview(id);
    }
    // Another reviewer may have reviewed the answer in the meantime.
    if (!get().decided.includes(id) && serverReviews.get(id)?.time !== previousReview?.time) discardLocalDecisions(id);
  }

  function recordDecision(selectedCause?: Cause): void {
    const { items, index } = get();
    const [item, answer] = [items[index], getSelectedAnswer(get())];
    const cause = selectedCause ?? answer?.cause;
    if (!item || !answer || !cause) return;
    const record = { item, previousReview: answer.review, draft: useDrafts.getState()[item.id] };
    const decision = { cause, ...applyDraft(answer.review, record.draft) };
    if (!serverReviews.has(item.id)) serverReviews.set(item.id, answer.review);
    decisionHistory.push(record);
    setLocalReview(item.id, { ...decision, reviewer: null, time: new Date().toISOString(), blindCause: null });
    enqueueOutboxJob(item, {
      run: () => saveDecision(record, decision),
      rollBack: () => discardLocalDecisions(item.id),
    });
    const nextIndex = items.findIndex(({ id }, itemIndex) => itemIndex > index && !get().decided.includes(id));
    queue.select(nextIndex < 0 ? items.length : nextIndex);
  }

  function undoDecision(): void {
    const record = decisionHistory.pop();
    if (!record) return;
    const { item, previousReview, draft } = record;
    setLocalReview(item.id, previousReview);
    if (draft) editDraft(item.id, { ...draft, ...useDrafts.getState()[item.id] });
    enqueueOutboxJob(item, { run: () => revertDecision(record), rollBack: () => discardLocalDecisions(item.id) });
    queue.select(get().items.findIndex(({ id }) => id === item.id));
  }

  return {
    decide: (cause) => queue.enqueueAction(() => recordDecision(cause), true),
    undo: () => queue.enqueueAction(undoDecision),
  };
}
