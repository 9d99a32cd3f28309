import { runLexicalBatch } from "@/lib/features/evals/row-tasks";
import { createMutex } from "@/lib/shared/create-mutex";

const runExclusively = createMutex();

/** Concurrent batches would interleave and end together, and the thread would then be idle until it got more. */
const runQueuedBatch: typeof runLexicalBatch = (batch) => runExclusively(() => runLexicalBatch(batch));

export default runQueuedBatch;
