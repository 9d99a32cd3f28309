import { type AnswerRow, selectAnswer } from "@/db/answers";
import type { JobRow } from "@/db/jobs";
import { selectQuarantinedTrace } from "@/db/quarantine";
import type { ModelsState } from "@/lib/diagnosis/model/models-state";
import type { JobContext } from "@/lib/server/job";
import { AppError } from "@/lib/shared/errors";
import { logError } from "@/lib/shared/telemetry/log";
import { type LookupContext, loadLookupContext } from "./lookup-context";
import type { LookupResult } from "./store-lookups";

/** When a project has changed, this many of its latest answers that lack context are looked up again. */
export const REQUEUE_OPTIONS = { cause: "missing_context", limit: 300 } as const;

type ComputeLookup = (row: AnswerRow, context: LookupContext) => Promise<Omit<LookupResult, "due">>;

/** The look-ups of one run of a job. They share one context for each project. */
export class LookupBatch {
  readonly results: LookupResult[] = [];
  readonly contexts = new Map<string, Promise<LookupContext>>();

  constructor(
    private readonly job: JobContext,
    private readonly modelsState: ModelsState,
  ) {}

  loadContext(project: string): Promise<LookupContext> {
    return this.contexts.getOrInsertComputed(project, () => loadLookupContext(this.job.db, project, this.modelsState));
  }

  /** Adds the result for `entry` to `results`, unless the model process ended during `compute`. */
  async runLookup(entry: JobRow, compute: ComputeLookup): Promise<void> {
    const { db, signal } = this.job;
    const row = (await selectQuarantinedTrace(db, entry.traceId)) ? undefined : await selectAnswer(db, entry.id);
    const context = row && (await this.loadContext(row.project));
    try {
      this.results.push({ due: entry, ...(context ? await compute(row, context) : { lookup: null }) });
    } catch (error) {
      if (signal.aborted || (error instanceof AppError && error.code === "unavailable")) return;
      // One answer must not block the queue.
      logError("look-up failed", error, { answerId: entry.id });
      this.results.push({ due: entry, lookup: null });
    }
  }
}
