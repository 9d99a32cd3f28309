import { clsx } from "clsx";
import { type ReactNode, useState } from "react";
import { CAUSE_DISPLAY, CauseIcon } from "@/components/evidence/causes";
import { CorrectionFields } from "@/components/review/correction-fields";
import { useDraftedReview } from "@/components/review/drafts";
import { NoteField } from "@/components/review/note-field";
import type { AnswerView } from "@/lib/pipeline/views/views";
import type { DecisionActions } from "./decisions";
import { Kbd } from "./key-help";
import { CAUSE_KEYS } from "./key-bindings";

interface Props {
  id: string;
  /** Undefined while the answer is loading. */
  answer: AnswerView | undefined;
  routes: string[];
  blind: boolean;
  decide: DecisionActions["decide"];
}

export function DecisionBar({ id, answer, routes, blind, decide }: Props): ReactNode {
  const [correctingAnswerId, setCorrectingAnswerId] = useState<string | null>(null);
  const review = answer?.review ?? null;
  const { claims, passage, passageId, ...texts } = useDraftedReview(id, review).corrections;
  const correctionCount = claims.length + [passage || passageId, ...Object.values(texts)].filter(Boolean).length;
  const isOpen = correctingAnswerId === id;
  // The correction fields take focus on mount, so they must not reopen when the reviewer returns to their answer.
  if (correctingAnswerId !== null && !isOpen) setCorrectingAnswerId(null);

  return (
    <section data-decision aria-label="Decision" className="shrink-0 space-y-2 border-t bg-canvas px-4 py-3">
      {isOpen && answer && (
        <div data-corrections ref={focusFirstField} className="pb-1">
          <CorrectionFields
            answerId={id}
            review={review}
            chunks={answer.chunks}
            dropped={answer.dropped}
            routes={routes}
          />
        </div>
      )}
      <div className="grid grid-cols-2 gap-1.5 md:grid-cols-4">
        {CAUSE_KEYS.map(([key, cause]) => (
          <button
            key={key}
            title={CAUSE_DISPLAY[cause].description}
            aria-keyshortcuts={key}
            aria-current={cause === answer?.cause}
            className={clsx(
              "button min-w-0 justify-start px-2 transition-none",
              cause === answer?.cause && "border-accent bg-accent-soft font-semibold ring-1 ring-accent",
            )}
            onClick={() => decide(cause)}
          >
            <CauseIcon cause={cause} size={14} />
            <span className="truncate">{CAUSE_DISPLAY[cause].label}</span>
            <span aria-hidden className="ml-auto flex text-muted max-md:hidden">
              <Kbd>{key}</Kbd>
            </span>
          </button>
        ))}
      </div>
      <div className="flex flex-wrap items-end gap-1.5">
        <NoteField
          id="note"
          answerId={id}
          review={review}
          placeholder="Add a note (n)"
          className="min-h-8 min-w-0 flex-1 py-1.25 max-sm:basis-full"
        />
        <button
          data-correct
          aria-expanded={isOpen}
          className="button h-8 aria-expanded:bg-subtle"
          onClick={() => setCorrectingAnswerId(isOpen ? null : id)}
        >
          Corrections {correctionCount > 0 && <span className="tag bg-accent-soft text-accent">{correctionCount}</span>}
          <span aria-hidden className="flex text-muted max-md:hidden">
            <Kbd>c</Kbd>
          </span>
        </button>
        {!blind && (
          <button
            className="button button-primary h-8 max-sm:flex-1"
            disabled={answer?.cause === null}
            onClick={() => decide()}
          >
            Confirm
            <span aria-hidden className="flex max-md:hidden">
              <Kbd>Enter</Kbd>
            </span>
          </button>
        )}
      </div>
    </section>
  );
}

function focusFirstField(fields: HTMLElement | null): void {
  fields?.querySelector("textarea")?.focus();
}
