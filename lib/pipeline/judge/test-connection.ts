import { createTestAnswer, createTestChunk } from "@/lib/diagnosis/test-answer";
import type { Llm } from "@/lib/shared/outbound/llm-setting";
import { openLlmDiagnoser } from "./open-llm-diagnoser";

const EXAMPLE = createTestAnswer({
  instructions: "Answer from the documents. Be brief.",
  question: "How long can I keep a library book?",
  chunks: [createTestChunk("Books are lent for 21 days, and can be renewed twice.", { id: "loans" })],
  answer: "You can keep a book for 45 days.",
});

/** Has the model diagnose a built-in example, so that no user's text is sent. Resolves to whether it found the fault. */
export async function testConnection(llm: Llm, signal?: AbortSignal): Promise<boolean> {
  const { statedCause } = await openLlmDiagnoser(llm, { signal, maxRetries: 0 }).predict(EXAMPLE);
  return statedCause === "unsupported";
}
