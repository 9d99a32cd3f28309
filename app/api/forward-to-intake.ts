import { parseEncoding, createOtlpErrorResponse } from "@/lib/ingest/otlp/responses";
import { getRuntime } from "@/lib/server/runtime";

const REQUEST_HEADERS =
  /^(?:content-(?:type|encoding|length)|user-agent|authorization|(?:x-)?api[-_]key|x-ragcause-project|origin|sec-fetch-site|access-control-.+)$/;
const RESPONSE_HEADERS = /^(?:content-type|retry-after|allow|www-authenticate|access-control-.+)$/;

function selectHeaders(headers: Headers, namePattern: RegExp): [string, string][] {
  return [...headers].filter(([name]) => namePattern.test(name));
}

/**
 * Streams an OTLP request to the intake thread, so that both ports share its limits and decoding never blocks pages.
 */
export async function forwardToIntake({ method, url, headers, body }: Request): Promise<Response> {
  try {
    const init = {
      method,
      body,
      duplex: "half",
      headers: selectHeaders(headers, REQUEST_HEADERS),
    };
    const response = await fetch(getRuntime().otlpUrl + new URL(url).pathname, init);
    return new Response(await response.arrayBuffer(), {
      status: response.status,
      headers: selectHeaders(response.headers, RESPONSE_HEADERS),
    });
  } catch {
    const response = createOtlpErrorResponse(
      parseEncoding(headers.get("content-type") ?? undefined),
      "unavailable",
      "The OTLP receiver is unavailable. Retry.",
    );
    return new Response(Buffer.from(response.body), response);
  }
}
