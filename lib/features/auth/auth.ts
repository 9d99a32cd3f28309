import { betterAuth } from "better-auth/minimal";
import { genericOAuth } from "better-auth/plugins/generic-oauth";
import type { DBAdapter } from "better-auth";
import type { Db } from "@/db/db";
import { SIGN_IN_WRITES, createSignInAdapter } from "@/db/sign-in";
import type { ServerConfig } from "@/lib/server/config";
import type { Writer } from "@/lib/server/writes";
import { createOidcProvider, logOidcError, OIDC_PROVIDER_ID } from "./oidc-provider";

/**
 * Sessions, password checks and OpenID Connect. Each sign-in and sign-out method returns a response that sets or clears
 * the cookie.
 */
export interface Auth {
  getSessionEmail(cookie: string): Promise<string | undefined>;
  signIn(email: string, password: string): Promise<Response>;
  signOut(cookie: string): Promise<Response>;
  startOidcSignIn(next: string): Promise<Response>;
  finishOidcSignIn(request: Request): Promise<Response | undefined>;
}

export async function createAuth(db: Db, writer: Writer, url: string, oidc: ServerConfig["oidc"]): Promise<Auth> {
  const writes = SIGN_IN_WRITES.map((method) => [method, (input: object) => writer.writeSignIn(method, input)]);
  const adapter: DBAdapter = {
    ...(await createSignInAdapter(db)),
    ...Object.fromEntries(writes),
    transaction: (work) => work(adapter),
  };
  const options = {
    baseURL: url,
    basePath: "/api/v1/auth",
    secret: await writer.ensureServerSecret(),
    database: () => adapter,
    emailAndPassword: { enabled: true, disableSignUp: true },
    session: { expiresIn: 14 * 86_400, disableSessionRefresh: true },
    account: { encryptOAuthTokens: true },
    advanced: { cookiePrefix: "ragcause", useSecureCookies: url.startsWith("https:") },
    onAPIError: { errorURL: "/sign-in" },
    rateLimit: { enabled: false },
    telemetry: { enabled: false },
    logger: { disabled: true },
  };
  const { api } = betterAuth(options);
  // A separate instance, because it waits for the provider at startup, and passwords must work while the provider is
  // down.
  const oidcAuth =
    oidc &&
    betterAuth({
      ...options,
      logger: { level: "error", log: logOidcError },
      plugins: [genericOAuth({ config: [createOidcProvider(oidc)] })],
    });
  return {
    getSessionEmail: async (cookie) => (await api.getSession({ headers: { cookie } }))?.user.email,
    signIn: (email, password) => api.signInEmail({ body: { email, password }, asResponse: true }),
    signOut: (cookie) => api.signOut({ headers: { cookie }, asResponse: true }),
    startOidcSignIn: (next) =>
      (oidcAuth?.api ?? api).signInSocial({
        body: { provider: OIDC_PROVIDER_ID, callbackURL: next, errorCallbackURL: "/sign-in" },
        asResponse: true,
      }),
    finishOidcSignIn: async (request) => oidcAuth?.handler(request),
  };
}
