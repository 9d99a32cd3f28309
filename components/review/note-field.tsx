"use client";

import { clsx } from "clsx";
import type { ComponentProps, ReactNode } from "react";
import type { Review } from "@/lib/diagnosis/review";
import { editDraft, useDraftedReview } from "./drafts";

interface Props extends ComponentProps<"textarea"> {
  answerId: string;
  review: Review | null;
}

export function NoteField({ answerId, review, className, ...props }: Props): ReactNode {
  return (
    <textarea
      dir="auto"
      rows={1}
      maxLength={20_000}
      aria-label="Note"
      placeholder="Add a note"
      value={useDraftedReview(answerId, review).note ?? ""}
      className={clsx("field block field-sizing-content max-h-28 resize-none", className)}
      onChange={(event) => editDraft(answerId, { note: event.target.value })}
      {...props}
    />
  );
}
