import { RateLimiterMemory, RateLimiterQueue } from "rate-limiter-flexible";
import * as z from "zod";
import { selectInvitation } from "@/db/members";
import { logEvent } from "@/lib/shared/telemetry/log";
import { AppError } from "@/lib/shared/errors";
import { getServiceContext } from "./authorize";
import { emailSchema } from "./members";
import { hashSecret } from "./secrets";

export const signInSchema = z.object({
  email: emailSchema,
  password: z.string().max(128),
  token: z.string().max(100).optional().describe("From a one-time link: sets the password first"),
});

const MIN_PASSWORD_LENGTH = 10;
// Keyed by account and not by IP address: behind a proxy, all clients share one address.
const accountLimiter = new RateLimiterMemory({ points: 10, duration: 15 * 60 });
// A password hash takes 0.1 s, so all attempts also share one rate-limited queue.
const globalLimiter = new RateLimiterQueue(new RateLimiterMemory({ points: 5, duration: 1 }), { maxQueueSize: 50 });

/** Copies only the cookies of Better Auth's response, because its body contains the session token. */
function createCookieResponse({ headers }: Response, body: object): Response {
  return Response.json(body, {
    headers: headers.getSetCookie().map((cookie): [string, string] => ["set-cookie", cookie]),
  });
}

export async function signIn({
  email: submittedEmail,
  password,
  token,
}: z.infer<typeof signInSchema>): Promise<Response> {
  const { auth, writer } = await getServiceContext();
  const createRateLimitHandler = (waitDescription: string) => () =>
    Promise.reject(new AppError("rate_limited", `Too many sign-in attempts. Wait ${waitDescription}.`));
  await globalLimiter.removeTokens(1).catch(createRateLimitHandler("a moment"));
  let email = submittedEmail;
  if (token === undefined) await accountLimiter.consume(email).catch(createRateLimitHandler("15 minutes"));
  else {
    if (password.length < MIN_PASSWORD_LENGTH)
      throw new AppError("invalid_request", `The password must have at least ${MIN_PASSWORD_LENGTH} characters.`);
    const { hashPassword } = await import("better-auth/crypto");
    email = (await writer.storePassword(token, submittedEmail, await hashPassword(password))) ?? "";
    if (!email)
      throw new AppError("unauthenticated", "This link has expired or was already used. Ask an admin for a new one.");
  }
  const response = await (await auth()).signIn(email, password);
  if (response.status >= 500) throw new AppError("unavailable", "The session could not be stored. Try again.");
  if (!response.ok) throw new AppError("unauthenticated", "Incorrect email or password.");
  await accountLimiter.delete(email);
  return createCookieResponse(response, { email });
}

export async function signOut(request: Request): Promise<Response> {
  const { auth } = await getServiceContext();
  return createCookieResponse(await (await auth()).signOut(request.headers.get("cookie") ?? ""), {});
}

/** Returns the path and query of `next` if it is same-origin, and otherwise "/". Prevents an open redirect. */
export function sanitizeRedirectPath(next: string | undefined): string {
  const url = URL.parse(next ?? "/", "http://own");
  return url?.origin === "http://own" && !url.pathname.startsWith("//") ? url.pathname + url.search : "/";
}

export async function startOidcSignIn(next: string | undefined): Promise<Response> {
  const { auth, config } = await getServiceContext();
  if (!config.oidc) throw new AppError("not_found", "OpenID Connect sign-in is not configured.");
  const response = await (await auth()).startOidcSignIn(sanitizeRedirectPath(next));
  const { url } = (await response.json()) as { url?: string };
  if (!url) logEvent("warn", "OpenID Connect sign-in failed", { reason: "provider_unreachable" });
  const headers = new Headers(createCookieResponse(response, {}).headers);
  headers.set("location", url ?? "/sign-in?error=provider_unreachable");
  return new Response(null, { status: 302, headers });
}

export async function finishOidcSignIn(request: Request): Promise<Response | null> {
  const { auth, url } = await getServiceContext();
  const response = await (await auth()).finishOidcSignIn(request);
  if (!response) return null;
  const { pathname, searchParams } = new URL(response.headers.get("location") ?? "/", url);
  const errorCode = pathname === "/sign-in" ? searchParams.get("error") : null;
  if (errorCode !== null || response.status >= 400)
    logEvent("warn", "OpenID Connect sign-in failed", { reason: errorCode?.slice(0, 100), status: response.status });
  return response;
}

/** What the sign-in page offers. An invitation with no email is the first admin's. */
export async function getSignInOptions(
  token: string | undefined,
): Promise<{ company: boolean; invitation?: { email: string | null } }> {
  const { db, config } = await getServiceContext();
  return {
    company: Boolean(config.oidc),
    invitation: token ? await selectInvitation(db, hashSecret(token)) : undefined,
  };
}
