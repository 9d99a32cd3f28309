import type { IntakeResponse } from "@/lib/ingest/otlp/responses";
import type { OtlpRequest } from "./receiver";

export interface DashboardLocation {
  /** The public URL, if one is configured. */
  url?: string;
  port: number;
}

/** Phoenix's client sends session annotations only to this version or a later one. */
const PHOENIX_VERSION = "12.0.0";

/** Langfuse's client needs one project for `auth_check()`, and puts its id into the link of `get_trace_url()`. */
function listLangfuseProjects(project = "all"): IntakeResponse {
  const organization = { id: "ragcause", name: "ragcause" };
  const body = JSON.stringify({
    data: [{ id: encodeURIComponent(project), name: project, organization, metadata: {} }],
  });
  return { status: 200, headers: { "content-type": "application/json" }, body: Buffer.from(body) };
}

/**
 * Handles the GET requests of Langfuse and Phoenix clients. Returns undefined for any other request, or a forbidden
 * one.
 */
export function handleClientRequest(
  { method, path, headers, forbidden, project }: OtlpRequest,
  dashboard: DashboardLocation,
): IntakeResponse | undefined {
  if (method !== "GET") return undefined;
  // A browser opens this link, with no key. The dashboard has the same redirect, and asks for a sign-in.
  const traceId = /^\/project\/[^/]+\/traces\/([\w-]+)$/.exec(path)?.[1];
  if (traceId) {
    const hostname = URL.parse(`http://${headers.host ?? ""}`)?.hostname ?? "127.0.0.1";
    const location = `${dashboard.url ?? `http://${hostname}:${dashboard.port}`}/answers/${traceId}`;
    return { status: 307, headers: { location }, body: Buffer.alloc(0) };
  }
  if (forbidden) return undefined;
  if (path === "/api/public/projects") return listLangfuseProjects(project);
  if (path !== "/arize_phoenix_version") return undefined;
  return { status: 200, headers: { "content-type": "text/plain" }, body: Buffer.from(PHOENIX_VERSION) };
}
