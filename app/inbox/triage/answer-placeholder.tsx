import { CheckCheck, RotateCw, TriangleAlert } from "lucide-react";
import type { ReactNode } from "react";
import { EmptyState } from "@/components/ui/empty-state";
import { Skeleton } from "@/components/ui/skeleton";
import { formatCount } from "@/lib/shared/text/format";
import { useOutbox } from "./outbox";
import { LIST_REQUEST_KEY, type TriageQueue, type TriageQueueState } from "./queue";

/** Shown instead of an answer while it is loading, after a load error, or at the end of the list. */
export function AnswerPlaceholder({
  queue,
  state,
  nextAction,
}: {
  queue: TriageQueue;
  state: TriageQueueState;
  nextAction: ReactNode;
}): ReactNode {
  const { items, index, cursor, errors, decided } = state;
  const unsavedCount = useOutbox((outbox) => Object.keys(outbox).length);
  const item = items[index];
  const error = errors[item?.id ?? LIST_REQUEST_KEY];
  if (error) {
    const retryButton = (
      <button className="button" onClick={() => queue.load()}>
        <RotateCw size={14} /> Try again
      </button>
    );
    return (
      <div role="alert">
        <EmptyState
          icon={TriangleAlert}
          title={`${item ? "This answer" : "The list"} could not be loaded`}
          actions={retryButton}
        >
          {error}
        </EmptyState>
      </div>
    );
  }
  if (item || cursor !== null) return <Skeleton label="Loading the answer" />;

  const decidedIds = new Set(decided);
  const skipped = items.filter(({ id }) => !decidedIds.has(id));
  const firstSkippedButton = (
    <button className="button" onClick={() => queue.select(items.indexOf(skipped[0]!))}>
      Go to the first skipped answer
    </button>
  );
  return (
    <EmptyState
      icon={CheckCheck}
      title={skipped.length + unsavedCount > 0 ? "End of the list" : "All reviewed"}
      actions={skipped.length > 0 ? firstSkippedButton : nextAction}
    >
      You reviewed {formatCount(decidedIds.size, "answer")}
      {skipped.length > 0 && ` and skipped ${skipped.length}`}.{unsavedCount > 0 && ` Not saved yet: ${unsavedCount}.`}
    </EmptyState>
  );
}
