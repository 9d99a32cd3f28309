import { once } from "node:events";
import { createServer } from "node:http";
import type { AddressInfo } from "node:net";
import { json } from "node:stream/consumers";

/**
 * Starts a local OpenAI-compatible endpoint. `createReply(data, request)` returns the model's reply as an object or a
 * string, an HTTP status as a number, a complete `Response`, or null to never respond.
 */
export async function startMockLlm(createReply) {
  const requests = [];
  const handleRequest = async (request, response) => {
    const body = (await json(request)) as { messages: { content: string }[] };
    const { content: message } = body.messages.at(-1);
    const data = message.startsWith("{") ? JSON.parse(message) : null;
    const call = { url: request.url, headers: request.headers, body, data };
    requests.push(call);
    const result = await createReply(data, call);
    if (result === null) return;
    const mockResponse =
      result instanceof Response
        ? result
        : typeof result === "number"
          ? Response.json({ error: call.headers.authorization }, { status: result })
          : buildCompletion(typeof result === "string" ? result : JSON.stringify(result));
    response.writeHead(mockResponse.status, Object.fromEntries(mockResponse.headers)).end(await mockResponse.text());
  };
  const server = createServer((request, response) => void handleRequest(request, response)).listen(0, "127.0.0.1");
  await once(server, "listening");
  return {
    url: `http://127.0.0.1:${(server.address() as AddressInfo).port}/v1`,
    requests,
    /** The requests that hold a user's answer, and not the connection test's example. */
    listAnswerRequests: () => requests.filter(({ data }) => data && !isConnectionTest(data)),
    stop: () => server.close().closeAllConnections(),
  };
}

export function buildCompletion(content, choice = {}, usage?) {
  return Response.json({ choices: [{ message: { role: "assistant", content }, ...choice }], usage });
}

export const isConnectionTest = (data) => data?.sources?.[0]?.documentId === "loans";

/** A diagnosis in which a span is supported only if a source holds it verbatim. */
export function diagnoseVerbatim({ spans, sources }, overrides = {}) {
  const verdicts = spans.map(({ id, text }) => {
    const source = sources.find((candidate) => candidate.text.includes(text));
    return source ? { id, label: "supported", source: source.id, quote: text } : { id, label: "unsupported" };
  });
  const isGood = verdicts.every(({ label }) => label === "supported");
  return {
    spans: verdicts,
    relevantSources: verdicts.flatMap(({ source }) => source ?? []),
    explanation: isGood ? "The sources state all of it." : "No source states this.",
    cause: isGood ? "none" : "unsupported",
    certainty: "high",
    ...overrides,
  };
}
