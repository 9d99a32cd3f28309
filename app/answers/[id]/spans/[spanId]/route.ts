import { getAnswerSpans } from "@/lib/features/answers/get-answer";
import { createErrorResponse } from "@/lib/shared/http-errors";

/** Returns one span as JSON, including attributes that the page truncates. */
export async function GET(
  _: Request,
  { params }: { params: Promise<{ id: string; spanId: string }> },
): Promise<Response> {
  const { id, spanId } = await params;
  const span = (await getAnswerSpans(id)).find((candidate) => candidate.spanId === spanId);
  return span ? Response.json(span) : createErrorResponse("not_found", `Span "${spanId}" not found in answer "${id}".`);
}
