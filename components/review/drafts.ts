import { create } from "zustand";
import { persist } from "zustand/middleware";
import { NO_CORRECTIONS } from "@/lib/diagnosis/no-corrections";
import type { Corrections, Review } from "@/lib/diagnosis/review";

/** A reviewer's unsaved changes. */
export type ReviewDraft = Partial<Corrections & Pick<Review, "note">>;

/** Drafts by answer id, persisted in `localStorage` so that they survive a reload. */
export const useDrafts = create<Record<string, ReviewDraft>>()(
  persist(() => ({}), { name: "drafts", merge: (persistedState) => ({ ...(persistedState as object) }) }),
);

// Every tab writes all drafts, so each tab must rehydrate when another one writes.
globalThis.addEventListener?.("storage", () => void useDrafts.persist.rehydrate());

export function editDraft(id: string, change: ReviewDraft): void {
  useDrafts.setState((drafts) => ({ [id]: { ...drafts[id], ...change } }));
}

/** Deletes the draft of answer `id`, unless it differs from `saved`. */
export function clearDraft(id: string, saved: ReviewDraft | undefined): void {
  const { [id]: draft, ...others } = useDrafts.getState();
  if (draft && JSON.stringify(draft) === JSON.stringify(saved)) useDrafts.setState(others, true);
}

/** Returns the note and corrections of `review`, overridden by `draft`. */
export function applyDraft(review: Review | null, draft: ReviewDraft = {}): Pick<Review, "note" | "corrections"> {
  const { note = review?.note ?? null, ...corrections } = draft;
  return { note, corrections: { ...(review?.corrections ?? NO_CORRECTIONS), ...corrections } };
}

/** Whether `draft` changes `review`. An empty string equals null, so text that was typed and deleted is no change. */
export function hasDraftChanges(review: Review | null, draft: ReviewDraft | undefined): boolean {
  const serializeReview = (value: object): string =>
    JSON.stringify(value, (_, fieldValue: unknown) => (fieldValue === "" ? null : fieldValue));
  return draft !== undefined && serializeReview(applyDraft(review, draft)) !== serializeReview(applyDraft(review));
}

export function useDraftedReview(id: string, review: Review | null): ReturnType<typeof applyDraft> {
  return applyDraft(
    review,
    useDrafts((drafts) => drafts[id]),
  );
}
