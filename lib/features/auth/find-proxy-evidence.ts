import type { RequestMetadata } from "@/lib/shared/caller";

const FORWARDING_HEADERS = [
  "forwarded",
  "x-forwarded-for",
  "x-forwarded-host",
  "x-forwarded-proto",
  "x-real-ip",
  "via",
];

/** Describes what shows that a request came through a reverse proxy. Undefined if it looks like a direct one. */
export function findProxyEvidence({ httpVersion, header }: RequestMetadata): string | undefined {
  const forwardingHeader = FORWARDING_HEADERS.find((name) => header(name) !== undefined);
  if (forwardingHeader) return `it has the header ${forwardingHeader}`;
  // A bare nginx `proxy_pass` adds no header and sets Host to our own address, but downgrades the protocol.
  if (httpVersion === "1.0") return "it uses HTTP/1.0";
  // Browsers send both headers when they navigate. Connection is hop-by-hop, so a proxy drops or replaces it.
  if (header("upgrade-insecure-requests") !== undefined && header("connection")?.toLowerCase() !== "keep-alive")
    return "the browser's Connection header was rewritten";
  return undefined;
}
