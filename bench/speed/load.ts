// Load generation for the benchmarks.
import { randomBytes } from "node:crypto";
import { once } from "node:events";
import { request, type IncomingMessage } from "node:http";
import { setTimeout } from "node:timers/promises";
import { scanProtobuf } from "@/lib/ingest/otlp/scan-protobuf";

export type ExportRequestBody = Buffer<ArrayBuffer>;
/** Resolves to false when the server asks for a retry. */
export type RequestSender = (body: ExportRequestBody) => Promise<boolean>;

const CONCURRENCY = 8;
/** The span count of a default `Traffic` request. */
export const SPANS_PER_REQUEST = 511;

/** Uses `node:http`, because `fetch` copies each body and would take CPU from the server. */
export function createHttpSender(otlpUrl: string, headers: Record<string, string> = {}): RequestSender {
  const options = { method: "POST", headers: { "content-type": "application/x-protobuf", ...headers } };
  return async (body) => {
    const [response] = (await once(request(`${otlpUrl}/v1/traces`, options).end(body), "response")) as [
      IncomingMessage,
    ];
    await once(response.resume(), "end");
    if (response.statusCode !== 200 && response.statusCode !== 503)
      throw new Error(`Intake answered ${response.statusCode}.`);
    return response.statusCode === 200;
  };
}

/**
 * Returns a function that cycles through `bodies`, and overwrites their trace ids in place, because allocating a copy
 * would take a sixth of the CPU time from the server. A caller that may keep `bodies.length` requests in flight must copy.
 */
export function createBodyReplayer(bodies: ExportRequestBody[]): () => ExportRequestBody {
  // A span starts with a tag, a length and its trace id.
  const traceIdOffsets = bodies.map((body) =>
    scanProtobuf(body).groups.flatMap(({ spans }) => spans.map(({ bytes }) => bytes.byteOffset - body.byteOffset + 2)),
  );
  let callCount = 0;
  return () => {
    const index = callCount++ % bodies.length;
    const [body, salt] = [bodies[index]!, randomBytes(16)];
    for (const offset of traceIdOffsets[index]!) for (let i = 0; i < 16; i++) body[offset + i]! ^= salt[i]!;
    return body;
  };
}

export function limitBodyCount(
  count: number,
  getNextBody: () => ExportRequestBody | undefined,
): () => ExportRequestBody | undefined {
  return () => (count-- > 0 ? getNextBody() : undefined);
}

/** Sends requests as fast as they are acknowledged, until `getNextBody` returns undefined. */
export async function sendAllRequests(
  send: RequestSender,
  getNextBody: () => ExportRequestBody | undefined,
): Promise<void> {
  const runSender = async (): Promise<void> => {
    for (let body = getNextBody(); body; body = getNextBody()) while (!(await send(body))) await setTimeout(100);
  };
  await Promise.all(Array.from({ length: CONCURRENCY }, runSender));
}
