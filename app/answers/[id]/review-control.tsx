"use client";

import { Check, ChevronDown } from "lucide-react";
import { useRouter } from "next/navigation";
import { type ComponentProps, type ReactNode, useId, useRef, useState } from "react";
import { CAUSE_DISPLAY, CauseLabel } from "@/components/evidence/causes";
import { Notice } from "@/components/ui/notice";
import { Popover } from "@/components/ui/popover";
import { CorrectionFields } from "@/components/review/correction-fields";
import { clearDraft, applyDraft, hasDraftChanges, useDrafts } from "@/components/review/drafts";
import { NoteField } from "@/components/review/note-field";
import { useRequest } from "@/components/api/use-request";
import { type Cause, CAUSES } from "@/lib/diagnosis/diagnosis";

interface Props extends ComponentProps<typeof CorrectionFields> {
  cause: Cause | null;
}

export function ReviewControl({ cause, ...fields }: Props): ReactNode {
  const { answerId, review } = fields;
  const router = useRouter();
  const id = useId();
  const formRef = useRef<HTMLFormElement>(null);
  const draft = useDrafts((drafts) => drafts[answerId]);
  const hasChanges = hasDraftChanges(review, draft);
  // The page refreshes while the form is open, so `review` can change to another reviewer's.
  const [reviewAtOpen, setReviewAtOpen] = useState(review);
  const { send, pending, error } = useRequest();
  const saveReview = (selectedCause: unknown): void => {
    const body = { cause: selectedCause, ...applyDraft(review, draft), replaces: review?.time ?? null };
    send("POST", `/api/v1/answers/${answerId}/review`, body, () => {
      clearDraft(answerId, draft);
      formRef.current?.hidePopover();
      router.refresh();
    });
  };
  const errorAlert = error && (
    <p role="alert" className="text-xs text-bad">
      Not saved. {error}
    </p>
  );

  return (
    <>
      {errorAlert}
      {hasChanges && (
        <button className="px-1.5 text-muted hover:text-ink" onClick={() => clearDraft(answerId, draft)}>
          Discard changes
        </button>
      )}
      {cause && (hasChanges || (cause !== "undetermined" && !review)) && (
        <button
          className={hasChanges ? "button button-primary" : "button"}
          disabled={pending}
          onClick={() => saveReview(cause)}
        >
          <Check size={14} /> {hasChanges ? "Confirm with changes" : "Confirm"}
        </button>
      )}
      <button className="button" popoverTarget={id} onClick={() => setReviewAtOpen(review)}>
        Change cause <ChevronDown size={14} />
      </button>
      <Popover
        ref={formRef}
        id={id}
        className="w-184"
        onSubmit={(event) => {
          event.preventDefault();
          saveReview(new FormData(event.currentTarget).get("cause"));
        }}
      >
        <div className="grid gap-4 sm:grid-cols-2">
          <fieldset key={reviewAtOpen?.time}>
            <legend className="caption mb-1">What was the cause?</legend>
            {CAUSES.map((choice) => (
              <label
                key={choice}
                className="grid cursor-pointer grid-cols-[auto_1fr] items-center gap-x-2.5 rounded-md px-2 py-1 hover:bg-subtle"
              >
                <input
                  type="radio"
                  name="cause"
                  required
                  value={choice}
                  defaultChecked={choice === cause}
                  className="accent-accent"
                />
                <CauseLabel cause={choice} />
                <span className="col-start-2 text-xs text-muted">{CAUSE_DISPLAY[choice].description}</span>
              </label>
            ))}
          </fieldset>
          <div className="flex min-w-0 flex-col gap-2">
            <CorrectionFields {...fields} />
            <NoteField answerId={answerId} review={review} className="min-h-12 w-full" />
            {review && review.time !== reviewAtOpen?.time && !pending && (
              <Notice>
                {review.reviewer ?? "Someone else"} has just chosen “{CAUSE_DISPLAY[review.cause].label}”. Saving
                replaces that.
              </Notice>
            )}
            <div className="mt-auto flex items-center gap-2">
              {errorAlert}
              <button className="button button-primary ml-auto" disabled={pending}>
                Save
              </button>
            </div>
          </div>
        </div>
      </Popover>
    </>
  );
}
