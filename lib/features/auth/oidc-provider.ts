import type { GenericOAuthConfig } from "better-auth/plugins/generic-oauth";
import type { ServerConfig } from "@/lib/server/config";
import { logEvent, logError } from "@/lib/shared/telemetry/log";

type Claims = Record<string, unknown>;

export const OIDC_PROVIDER_ID = "oidc";
const TIMEOUT_MS = 10_000;

/** Microsoft Entra ID never sends `email_verified`. Its optional `xms_edov` claim has that meaning. */
const getVerifiedClaim = (claims: Claims): unknown => claims.email_verified ?? claims.xms_edov ?? undefined;

async function fetchClaims(url: string, headers?: Record<string, string>): Promise<Claims> {
  const response = await fetch(url, { headers, signal: AbortSignal.timeout(TIMEOUT_MS) });
  if (!response.ok)
    throw Object.assign(new Error("The OpenID Connect provider rejected the request."), { code: response.status });
  return (await response.json()) as Claims;
}

/** Configures the provider. A new subject is linked to a person by email, and only if that email is verified. */
export function createOidcProvider({
  issuer,
  clientId,
  clientSecret,
  trustEmail,
}: NonNullable<ServerConfig["oidc"]>): GenericOAuthConfig {
  const discoveryUrl = `${issuer.replace(/\/$/, "")}/.well-known/openid-configuration`;

  /** Better Auth verifies `idToken` before this runs, and compares its `sub` with that of the result. */
  async function getClaims({ idToken, accessToken }: { idToken?: string; accessToken?: string }): Promise<Claims> {
    const claims = JSON.parse(Buffer.from(idToken?.split(".")[1] ?? "", "base64url").toString()) as Claims;
    if (claims.email && getVerifiedClaim(claims) !== undefined) return claims;
    // A provider may leave either claim out of the ID token and return it from the UserInfo endpoint.
    const { userinfo_endpoint: url } = await fetchClaims(discoveryUrl);
    if (typeof url !== "string") return claims;
    return { ...claims, ...(await fetchClaims(url, { authorization: `Bearer ${accessToken}` })) };
  }

  return {
    providerId: OIDC_PROVIDER_ID,
    discoveryUrl,
    clientId,
    clientSecret,
    scopes: ["openid", "email"],
    pkce: true,
    requireIdTokenVerification: true,
    disableSignUp: true,
    async getUserInfo(tokens) {
      try {
        const claims = await getClaims(tokens);
        const verifiedClaim = getVerifiedClaim(claims) ?? trustEmail;
        return { ...claims, emailVerified: verifiedClaim === true || verifiedClaim === "true" };
      } catch (error) {
        logError("OpenID Connect claims could not be read", error);
        return null;
      }
    },
  };
}

/** Better Auth's logger. Its details can hold tokens, so only an OAuth error code and an HTTP status are kept. */
export function logOidcError(_level: string, message: string, details?: unknown): void {
  const { error, status } = Object(details) as { error?: unknown; status?: unknown };
  logEvent("warn", "OpenID Connect error", {
    reason: message,
    error: typeof error === "string" ? error : undefined,
    status: typeof status === "number" ? status : undefined,
  });
}
