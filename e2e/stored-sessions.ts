import { createSessionRoot, createTurn, getQuestion, getTurnSpanId } from "./chat-session";
import { sendSpans } from "./otlp";
import { callApiOrThrow } from "./auth-client";
import type { TestServer } from "./server";

/** The ids of the sample store's multi-answer traces, in the project `chat`. */
export const SESSION_TRACE_IDS = { open: "c1".repeat(16), ended: "c2".repeat(16) };

/**
 * Each review's note records its answer's id and question, so that tests can verify that a later version preserves
 * both.
 */
export async function writeStoredSessions(server: TestServer) {
  const sendAndWait = async (spans: unknown[]) => {
    await sendSpans(server, spans, { "service.name": "chat" });
    await server.waitUntilIdle();
  };
  for (const traceId of Object.values(SESSION_TRACE_IDS)) {
    const [turnSpan, , llmSpan] = createTurn(traceId, 1, { question: "Hi there", answer: "Hello, how can I help?" });
    await sendAndWait([turnSpan, llmSpan, ...[2, 3, 4].flatMap((turn) => createTurn(traceId, turn))]);
    for (const { id, question } of (await callApiOrThrow(server, `GET /answers?traceId=${traceId}`)).items)
      if (question !== "Hi there")
        await callApiOrThrow(server, `POST /answers/${id}/review`, { cause: "mismatch", note: `${id} ${question}` });
    await callApiOrThrow(server, "POST /feedback", {
      traceId,
      spanId: getTurnSpanId(2),
      rating: "down",
      comment: "On a turn",
    });
    await callApiOrThrow(server, "POST /feedback", {
      traceId,
      rating: "up",
      comment: "On the trace",
      userId: "second",
    });
    const score = { traceId, observationId: getTurnSpanId(3, 3), name: "thumbs", value: 0, comment: "As a score" };
    await server.post("/api/public/scores", { ...score, metadata: { userId: "third" } });
  }
  await sendAndWait([createSessionRoot(SESSION_TRACE_IDS.ended, getQuestion(2))]);
}
