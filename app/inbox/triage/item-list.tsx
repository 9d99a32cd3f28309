import { clsx } from "clsx";
import { Check, Pencil, ThumbsDown, TriangleAlert } from "lucide-react";
import { memo, type ReactNode, useLayoutEffect, useRef } from "react";
import { CauseIcon } from "@/components/evidence/causes";
import { hasDraftChanges, useDrafts } from "@/components/review/drafts";
import { getCauseName } from "@/lib/diagnosis/cause-names";
import type { Cause } from "@/lib/diagnosis/diagnosis";
import type { AnswerSummary } from "@/lib/pipeline/views/responses";
import { useOutbox } from "./outbox";
import type { TriageQueue, TriageQueueState } from "./queue";

interface RowProps {
  queue: TriageQueue;
  item: AnswerSummary;
  index: number;
  selected: boolean;
  /** The cause that the reviewer chose in this queue, if any. */
  decidedCause: Cause | undefined;
}

const TriageRow = memo(function TriageRow({ queue, item, index, selected, decidedCause }: RowProps): ReactNode {
  const hasSaveFailure = useOutbox((outbox) => outbox[item.id]?.failure !== undefined);
  const hasDraft = useDrafts((drafts) => hasDraftChanges(null, drafts[item.id]));
  const cause = decidedCause ?? item.cause;
  return (
    <li
      aria-current={selected}
      className={clsx(
        "relative border-b px-3.5 py-2",
        selected ? "bg-accent-soft shadow-[inset_2px_0_var(--color-accent)]" : "hover:bg-subtle/70",
      )}
    >
      <a
        data-row
        dir="auto"
        href={`/answers/${item.id}`}
        tabIndex={selected || index === 0 ? 0 : -1}
        className={clsx(
          "block wrap-anywhere after:absolute after:inset-0 max-xl:truncate xl:line-clamp-2",
          decidedCause ? "text-muted" : "font-medium",
        )}
        onClick={(event) => {
          if (event.metaKey || event.ctrlKey || event.shiftKey) return;
          event.preventDefault();
          queue.enqueueAction(() => queue.select(index));
        }}
      >
        {item.question || "Question not recorded"}
      </a>
      <p className="flex h-5 items-center gap-1.5 text-xs whitespace-nowrap text-muted">
        {cause && <CauseIcon cause={cause} size={13} />}
        <bdi className="mr-auto truncate">{cause ? getCauseName(cause, item.plainRefusal) : item.route}</bdi>
        {hasSaveFailure ? (
          <span className="flex items-center gap-1 font-medium text-bad">
            <TriangleAlert size={12} /> Not saved
          </span>
        ) : decidedCause ? (
          <span className="flex items-center gap-1 text-good">
            <Check size={12} /> Reviewed
          </span>
        ) : (
          hasDraft && <Pencil size={12} aria-label="Has a draft" />
        )}
        {item.rating === "down" && <ThumbsDown size={12} aria-label="Thumbs-down" className="text-bad" />}
      </p>
    </li>
  );
});

export function ItemList({
  queue,
  state: { items, index, reviews, decided },
}: {
  queue: TriageQueue;
  state: TriageQueueState;
}): ReactNode {
  const listRef = useRef<HTMLOListElement>(null);
  // Keeps one row visible above and below the selection. `scrollIntoView` would also scroll the page.
  useLayoutEffect(() => {
    const row = listRef.current?.children[index];
    if (!listRef.current || !(row instanceof HTMLElement)) return;
    const { scrollTop, clientHeight } = listRef.current;
    const minScrollTop = row.offsetTop + 2 * row.offsetHeight - clientHeight;
    listRef.current.scrollTop = Math.min(Math.max(scrollTop, minScrollTop), row.offsetTop - row.offsetHeight);
  }, [index]);

  const decidedIds = new Set(decided);
  return (
    <ol ref={listRef} aria-label="Answers" className="relative min-h-0 flex-1 overflow-y-auto max-xl:max-h-44">
      {items.map((item, itemIndex) => (
        <TriageRow
          key={item.id}
          queue={queue}
          item={item}
          index={itemIndex}
          selected={itemIndex === index}
          decidedCause={decidedIds.has(item.id) ? reviews[item.id]?.cause : undefined}
        />
      ))}
    </ol>
  );
}
