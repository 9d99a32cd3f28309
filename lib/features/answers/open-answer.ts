import { authorizeAnswer } from "@/lib/features/auth/authorize";
import { getAnswer } from "./get-answer";
import type { AnswerView } from "@/lib/pipeline/views/views";

const LOOKUP_MAX_AGE_MS = 10 * 60_000;

/** Returns an answer for display, and queues a look-up if its last one is older than `LOOKUP_MAX_AGE_MS`. */
export async function openAnswer(id: string): Promise<AnswerView | null> {
  const context = await authorizeAnswer("read", id);
  if (context?.row.diagnosis && Date.now() - (context.row.lookup?.at ?? 0) > LOOKUP_MAX_AGE_MS) {
    const { traceId, id: answerId } = context.row;
    // Reading must not wait for the writer, nor fail with it.
    context.writer.enqueueLookup({ traceId, id: answerId }, "awaited").catch(() => {});
  }
  return await getAnswer(id);
}
