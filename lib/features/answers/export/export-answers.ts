import { AsyncLocalStorage } from "node:async_hooks";
import { setImmediate } from "node:timers/promises";
import { selectAnswerSummaries } from "@/db/list-answers";
import { authorizeFilter } from "@/lib/features/auth/authorize";
import type { AnswerFilter } from "@/lib/pipeline/views/filter";
import { EXPORT_FORMATS, type ExportFormat } from "./export-row";
import { formatExportBatch } from "./format-export-batch";

/** The number of answers that one thread formats before it serves other requests. */
const BATCH_SIZE = 25;

/** Streams the answers that match `requestedFilter`, newest first, with backpressure. */
export async function exportAnswers(
  requestedFilter: AnswerFilter,
  format: ExportFormat,
): Promise<ReadableStream<Uint8Array>> {
  await authorizeFilter(requestedFilter);
  let before: number | undefined;

  async function enqueueNextPage(controller: ReadableStreamDefaultController<Uint8Array>): Promise<void> {
    await setImmediate();
    const { db, reports, filter } = await authorizeFilter(requestedFilter);
    const summaries = await selectAnswerSummaries(db, filter, { before, limit: 2 * BATCH_SIZE });
    // The background thread formats the first half, and this thread the second.
    const texts = await Promise.all([
      reports.formatExportBatch(summaries.slice(0, BATCH_SIZE), format),
      formatExportBatch(db, summaries.slice(BATCH_SIZE), format),
    ]);
    controller.enqueue(Buffer.from((before === undefined ? EXPORT_FORMATS[format].head : "") + texts.join("")));
    before = summaries.at(-1)?.at;
    if (summaries.length < 2 * BATCH_SIZE) controller.close();
  }
  // Bound to the request's async context, so that each batch is authorized as the original caller.
  return new ReadableStream({ pull: AsyncLocalStorage.bind(enqueueNextPage) });
}
