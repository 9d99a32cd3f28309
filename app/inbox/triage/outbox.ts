import { create } from "zustand";
import type { AnswerSummary } from "@/lib/pipeline/views/responses";
import { hasErrorCode } from "@/lib/shared/errors";

interface OutboxJob {
  run: () => Promise<void>;
  /** Reverts the optimistic update when the reviewer discards the job. */
  rollBack: () => void;
}

export interface OutboxEntry {
  item: AnswerSummary;
  jobs: OutboxJob[];
  /** The error of the first job, which blocks the later jobs. */
  failure?: { message: string; conflict: boolean };
}

/** Unsaved decisions by answer id. The store is module-level, so a filter change loses none. */
export const useOutbox = create((): Record<string, OutboxEntry> => ({}));

function setOutboxEntry(id: string, entry: OutboxEntry | null): void {
  const { [id]: _, ...others } = useOutbox.getState();
  useOutbox.setState(entry?.jobs.length ? { ...others, [id]: entry } : others, true);
}

/** Runs an answer's jobs in order, until one fails. */
export async function flushOutboxEntry(id: string): Promise<void> {
  for (let entry; (entry = useOutbox.getState()[id]);) {
    setOutboxEntry(id, { ...entry, failure: undefined });
    try {
      await entry.jobs[0]?.run();
      setOutboxEntry(id, { item: entry.item, jobs: useOutbox.getState()[id]!.jobs.slice(1) });
    } catch (error) {
      const failure = { message: (error as Error).message, conflict: hasErrorCode(error, "conflict") };
      return setOutboxEntry(id, { ...useOutbox.getState()[id]!, failure });
    }
  }
}

export function discardOutboxEntry(id: string): void {
  useOutbox.getState()[id]?.jobs[0]?.rollBack();
  setOutboxEntry(id, null);
}

export function enqueueOutboxJob(item: AnswerSummary, job: OutboxJob): void {
  const entry = useOutbox.getState()[item.id];
  // A job that conflicted with another reviewer's review is retried only on the reviewer's explicit request.
  const pendingJobs = entry && !entry.failure?.conflict ? entry.jobs : [];
  setOutboxEntry(item.id, { item, jobs: [...pendingJobs, job] });
  if (!entry || entry.failure) void flushOutboxEntry(item.id);
}

globalThis.addEventListener?.("beforeunload", (event) => {
  if (Object.keys(useOutbox.getState()).length > 0) event.preventDefault();
});
