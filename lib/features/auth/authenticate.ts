import { selectApiKey } from "@/db/api-keys";
import type { Db } from "@/db/db";
import { hasMembers, selectMembers } from "@/db/members";
import { AppError } from "@/lib/shared/errors";
import {
  ALL_PROJECTS,
  LOCAL_CALLER,
  ANONYMOUS_CALLER,
  ROLES,
  KEY_SCOPES,
  type Caller,
  type RequestMetadata,
} from "@/lib/shared/caller";
import { findProxyEvidence } from "./find-proxy-evidence";
import { hashSecret, KEY_PREFIX } from "./secrets";

export interface AuthContext {
  db: Db;
  /** The address that the server listens on. */
  host: string;
  /** The internal API key with which the server sends itself the demo and uploads. */
  ownKey: string;
  /** Returns the email of the session in `cookie`. Undefined in intake, which accepts only API keys. */
  signedIn?: (cookie: string) => Promise<string | undefined>;
}

export const INTERNAL_PROJECT_HEADER = "x-ragcause-project";
const CROSS_SITE_CALLER: Caller = { ...LOCAL_CALLER, grants: [{ project: ALL_PROJECTS, actions: ["feedback"] }] };

function isLoopback(host: string): boolean {
  return /^(?:(?:.+\.)?localhost|127(?:\.\d+){3}|\[?::1\]?)$/i.test(host);
}

export async function isLoginRequired({ db, host }: AuthContext): Promise<boolean> {
  return !isLoopback(host) || (await hasMembers(db));
}

/** Extracts a ragcause API key from a bearer token, either half of Basic credentials, or an API key header. */
function extractApiKey({ header }: RequestMetadata): string | undefined {
  const authorization = header("authorization") ?? "";
  const basic = /^basic (.+)/i.exec(authorization)?.[1];
  // Langfuse sends public:secret, and the secret takes precedence.
  const candidates = basic
    ? Buffer.from(basic, "base64").toString().split(":").reverse()
    : [authorization.replace(/^bearer(?: +|%20)/i, "")];
  return [...candidates, header("x-api-key"), header("api_key"), header("api-key")].find((key) =>
    key?.startsWith(KEY_PREFIX),
  );
}

/** Whether another site's page made the request. Top-level GET navigation does not count. */
function isCrossSiteRequest({ method, header }: RequestMetadata): boolean {
  const site = header("sec-fetch-site");
  if (method === "GET" && header("sec-fetch-dest") === "document") return false;
  if (site) return site !== "same-origin" && site !== "none";
  const origin = header("origin");
  return origin !== undefined && URL.parse(origin)?.host !== header("host");
}

/** Without a login, only requests that originate on this machine are trusted. */
function assertLocalRequest(request: RequestMetadata): void {
  const advice = "Authentication is off until a user exists. Create one with `ragcause user EMAIL`.";
  const proxyEvidence = findProxyEvidence(request);
  if (proxyEvidence)
    throw new AppError("permission_denied", `This request came through a proxy: ${proxyEvidence}. ${advice}`);
  // DNS rebinding: a web page can resolve its own name to 127.0.0.1, and would then be same-origin with this server.
  const hostname = request.header("host")?.replace(/:\d+$/, "") ?? "localhost";
  if (!isLoopback(hostname) && hostname !== "host.docker.internal")
    throw new AppError("permission_denied", `This server accepts only requests to localhost. ${advice}`);
}

export async function authenticateRequest(context: AuthContext, request: RequestMetadata): Promise<Caller> {
  const requiresLogin = await isLoginRequired(context);
  if (!requiresLogin) assertLocalRequest(request);

  const secret = extractApiKey(request);
  if (secret && hashSecret(secret) === hashSecret(context.ownKey)) {
    const project = decodeURIComponent(request.header(INTERNAL_PROJECT_HEADER) ?? ALL_PROJECTS);
    return { kind: "key", name: null, grants: [{ project, actions: KEY_SCOPES.ingest }] };
  }
  if (secret) {
    const key = await selectApiKey(context.db, hashSecret(secret));
    return key
      ? { kind: "key", name: `key ${key.name}`, grants: [{ project: key.project, actions: KEY_SCOPES[key.scope] }] }
      : ANONYMOUS_CALLER;
  }
  if (isCrossSiteRequest(request)) return requiresLogin ? ANONYMOUS_CALLER : CROSS_SITE_CALLER;
  if (!requiresLogin) return LOCAL_CALLER;

  const cookie = request.header("cookie");
  const email = cookie && (await context.signedIn?.(cookie));
  if (!email) return ANONYMOUS_CALLER;
  const roles = await selectMembers(context.db, email);
  return { kind: "person", name: email, grants: roles.map(({ project, role }) => ({ project, actions: ROLES[role] })) };
}
