import { TriangleAlert } from "lucide-react";
import type { ReactNode } from "react";
import { formatCount, truncateMiddle } from "@/lib/shared/text/format";
import { discardOutboxEntry, flushOutboxEntry, type OutboxEntry, useOutbox } from "./outbox";

function SaveFailureAlert({
  group,
  retryLabel,
  discardLabel,
}: {
  group: OutboxEntry[];
  retryLabel: string;
  discardLabel: string;
}): ReactNode {
  const [first] = group;
  if (!first) return null;
  const createBulkHandler = (action: (id: string) => unknown) => () => group.forEach(({ item }) => action(item.id));
  return (
    <div role="alert" className="flex flex-wrap items-center gap-2 border-t bg-bad-soft px-4 py-2">
      <TriangleAlert size={14} className="text-bad" />
      <p className="line-clamp-3 min-w-48 flex-1 wrap-anywhere">
        <b className="font-semibold">Not saved: </b>
        {group.length > 1 ? (
          formatCount(group.length, "review")
        ) : (
          <bdi>“{truncateMiddle(first.item.question ?? "", 50)}”</bdi>
        )}
        . {first.failure?.message}
      </p>
      <button className="button" onClick={createBulkHandler(flushOutboxEntry)}>
        {retryLabel}
      </button>
      <button className="button" onClick={createBulkHandler(discardOutboxEntry)}>
        {discardLabel}
      </button>
    </div>
  );
}

/** Lists decisions that failed to save, until the reviewer retries or discards them. */
export function SaveFailures(): ReactNode {
  const failedEntries = Object.values(useOutbox()).filter(({ failure }) => failure);
  return (
    <div className="sticky bottom-0 z-10 max-h-40 shrink-0 overflow-y-auto">
      <SaveFailureAlert
        group={failedEntries.filter(({ failure }) => !failure?.conflict)}
        retryLabel="Retry"
        discardLabel="Discard"
      />
      {failedEntries.map(
        (entry) =>
          entry.failure?.conflict && (
            <SaveFailureAlert
              key={entry.item.id}
              group={[entry]}
              retryLabel="Replace with mine"
              discardLabel="Keep theirs"
            />
          ),
      )}
    </div>
  );
}
