"use client";

import { useQueryClient } from "@tanstack/react-query";
import { Keyboard, Undo2 } from "lucide-react";
import { type ReactNode, useEffect, useLayoutEffect, useState } from "react";
import { useStore } from "zustand";
import { Link } from "@/components/ui/link";
import { ReadOnlyNote } from "@/components/ui/read-only-note";
import { usePermission } from "@/components/shell/permissions";
import { useShortcuts } from "@/components/ui/use-shortcuts";
import type { InboxListPage } from "@/lib/features/answers/responses";
import { formatNumber } from "@/lib/shared/text/format";
import { buildHref } from "@/lib/shared/text/build-href";
import { hasUncertainCause } from "@/lib/pipeline/views/uncertain-cause";
import type { AnswerFilter } from "@/lib/pipeline/views/filter";
import type { AnswerView } from "@/lib/pipeline/views/views";
import { AnswerPane } from "./answer-pane";
import { DecisionBar } from "./decision-bar";
import { createDecisions } from "./decisions";
import { SaveFailures } from "./save-failures";
import { ItemList } from "./item-list";
import { KeyHelp } from "./key-help";
import { blurActiveElement, buildShortcuts } from "./key-bindings";
import { AnswerPlaceholder } from "./answer-placeholder";
import { createTriageQueue, type TriageQueue, getSelectedAnswer } from "./queue";

interface Props {
  filter: AnswerFilter;
  blind?: boolean;
  /** The current first page of the list. Every live update passes it again. */
  page: InboxListPage;
  first?: AnswerView | null;
  routes: string[];
  /** A short label with the item count. */
  count: string;
  /** Shown while the list is empty. */
  empty: ReactNode;
  /** Shown under an answer whose cause is doubtful. */
  llmOffer?: ReactNode;
}

const hideDiagnosis = (view: AnswerView): AnswerView => ({ ...view, cause: null, diagnosis: null, review: null });

/** Persists the selected answer id in `sessionStorage` under `key`, and restores it after a reload or Back. */
function usePersistedSelection(queue: TriageQueue, key: string): void {
  useLayoutEffect(() => {
    let savedAnswerId = sessionStorage.getItem(key);
    const syncSelection = (): void => {
      const { items, index } = queue.getState();
      if (items.length === 0) return;
      const savedIndex = savedAnswerId ? items.findIndex(({ id }) => id === savedAnswerId) : -1;
      savedAnswerId = null;
      if (savedIndex >= 0) queue.select(savedIndex);
      else sessionStorage.setItem(key, items[index]?.id ?? "");
    };
    const unsubscribe = queue.subscribe(syncSelection);
    syncSelection();
    return unsubscribe;
  }, [queue, key]);
}

/** A clicked control, or the link or menu that opened this page, would otherwise receive the next key. */
function useBlurAfterClick(): void {
  useLayoutEffect(() => {
    blurActiveElement("a, select");
    const handleClick = ({ detail }: MouseEvent): void => {
      if (detail > 0) blurActiveElement("a, button");
    };
    document.addEventListener("click", handleClick);
    return () => document.removeEventListener("click", handleClick);
  }, []);
}

/** Needs a React `key` that changes with `filter`, because it keeps its list while it is mounted. */
export function Triage({ filter, blind = false, page, first, routes, count, empty, llmOffer }: Props): ReactNode {
  const source = buildHref(blind ? "/inbox/sample" : "/inbox", filter);
  const queryClient = useQueryClient();
  const [triage] = useState(() => {
    const queue = createTriageQueue({
      queryClient,
      source,
      ...page,
      first,
      transformView: blind ? hideDiagnosis : undefined,
    });
    return { queue, ...createDecisions(queue, blind) };
  });
  const { queue, decide, undo } = triage;
  const state = useStore(queue);
  const canReview = usePermission("review");
  useShortcuts(buildShortcuts(triage, canReview));
  useBlurAfterClick();
  usePersistedSelection(queue, source);
  useEffect(() => queue.merge(page.items), [queue, page]);

  const item = state.items[state.index];
  const answer = getSelectedAnswer(state);
  const calibrationLink = (
    <Link href={buildHref("/inbox/calibration", { project: filter.project })} className="button">
      Check the accuracy of the diagnosis
    </Link>
  );
  if (state.items.length === 0 && state.cursor === null) {
    return (
      <>
        {empty} <SaveFailures />
      </>
    );
  }
  return (
    <div className="xl:flex xl:h-full">
      <div className="flex shrink-0 flex-col border-b xl:w-68 xl:border-r xl:border-b-0 2xl:w-84">
        <ItemList queue={queue} state={state} />
        <div className="flex h-11 shrink-0 items-center gap-1.5 border-t px-3.5">
          <output className="mr-auto text-xs leading-4 text-muted">
            {count}
            {state.decided.length > 0 && (
              <span className="block">{formatNumber(new Set(state.decided).size)} done just now</span>
            )}
          </output>
          {canReview && (
            <button className="button px-2" title="Undo (u)" disabled={state.decided.length === 0} onClick={undo}>
              <Undo2 size={14} /> Undo
            </button>
          )}
          <button
            className="button px-2"
            aria-label="Keyboard shortcuts"
            title="Keyboard shortcuts (?)"
            popoverTarget="keys"
          >
            <Keyboard size={15} />
          </button>
        </div>
      </div>
      <div className="flex min-w-0 flex-1 flex-col">
        {answer ? (
          <AnswerPane
            key={answer.id}
            answer={answer}
            fix={item?.cause === answer.cause ? item.fix : null}
            filter={filter}
            blind={blind}
          />
        ) : (
          <div className="min-h-0 flex-1 overflow-hidden">
            <AnswerPlaceholder queue={queue} state={state} nextAction={calibrationLink} />
          </div>
        )}
        {answer && hasUncertainCause(answer) && llmOffer}
        <SaveFailures />
        {canReview ? (
          item && <DecisionBar id={item.id} answer={answer} routes={routes} blind={blind} decide={decide} />
        ) : (
          <ReadOnlyNote className="h-11 shrink-0 border-t bg-canvas px-4">
            You are a viewer here. Reviewing needs the reviewer role.
          </ReadOnlyNote>
        )}
      </div>
      <KeyHelp canReview={canReview} />
    </div>
  );
}
