import { generateKeyPairSync, sign } from "node:crypto";
import { once } from "node:events";
import { createServer } from "node:http";
import { expect, onTestFinished, test } from "vitest";
import { startTestServer } from "./test-server";
import { addSignedInUser, sendHttpRequest, extractCookieHeader } from "./auth-client";

const EMAIL = "owner@example.com";
const { privateKey, publicKey } = generateKeyPairSync("rsa", { modulusLength: 2048 });

function signToken(claims: object, key = privateKey) {
  const content = [{ alg: "RS256" }, claims].map((part) => Buffer.from(JSON.stringify(part)).toString("base64url"));
  return [...content, sign("sha256", Buffer.from(content.join(".")), key).toString("base64url")].join(".");
}

/** Starts a server and a mock provider, whose responses each sign-in sets. `sign-in.spec.ts` uses a real provider. */
async function startWithProvider(env = {}) {
  const responsesByPath = {};
  const provider = createServer(({ url }, response) =>
    response
      .writeHead(responsesByPath[url].error ? 401 : 200, { "content-type": "application/json" })
      .end(JSON.stringify(responsesByPath[url])),
  );
  await once(provider.listen(0, "127.0.0.1"), "listening");
  onTestFinished(() => void provider.close());
  const issuer = `http://127.0.0.1:${provider.address().port}`;
  responsesByPath["/jwks"] = { keys: [publicKey.export({ format: "jwk" })] };
  responsesByPath["/.well-known/openid-configuration"] = {
    issuer,
    authorization_endpoint: `${issuer}/authorize`,
    token_endpoint: `${issuer}/token`,
    userinfo_endpoint: `${issuer}/userinfo`,
    jwks_uri: `${issuer}/jwks`,
    id_token_signing_alg_values_supported: ["RS256"],
  };
  const server = await startTestServer({
    env: {
      RAGCAUSE_OIDC_ISSUER: issuer,
      RAGCAUSE_OIDC_CLIENT_ID: "rag",
      RAGCAUSE_OIDC_CLIENT_SECRET: "secret",
      ...env,
    },
    quiet: true,
  });
  await addSignedInUser(server, EMAIL, "admin");

  /** Returns the error code, or null after a sign-in that gave a working session. */
  async function signInWithOidc(claims = {}, { userInfo = {}, tokenReply, key = privateKey } = {}) {
    const startResponse = await sendHttpRequest(server.url, "GET /api/v1/auth/company");
    const { state, nonce } = Object.fromEntries(new URL(startResponse.headers.location).searchParams);
    const iat = Math.floor(Date.now() / 1000);
    const allClaims = {
      iss: issuer,
      aud: "rag",
      sub: crypto.randomUUID(),
      iat,
      exp: iat + 600,
      nonce,
      email: EMAIL,
      ...claims,
    };
    responsesByPath["/token"] = tokenReply ?? {
      access_token: "access",
      token_type: "Bearer",
      id_token: signToken(allClaims, key),
    };
    responsesByPath["/userinfo"] = { sub: allClaims.sub, ...userInfo };
    const query = new URLSearchParams({ state, code: "code", session_state: "provider-specific" });
    const callbackResponse = await sendHttpRequest(
      server.url,
      `GET /api/v1/auth/callback/oidc?${query}`,
      extractCookieHeader(startResponse),
    );
    const error = new URL(callbackResponse.headers.location, server.url).searchParams.get("error");
    expect(
      (await sendHttpRequest(server.url, "GET /api/v1/people", extractCookieHeader(callbackResponse))).status,
    ).toBe(error ? 401 : 200);
    return error;
  }
  return { server, signIn: signInWithOidc };
}

test("only a verified email is linked to a person", async () => {
  const { signIn: signInWithOidc } = await startWithProvider();
  for (const claims of [
    {},
    { email_verified: false },
    { email_verified: "false" },
    { email_verified: null },
    { xms_edov: false },
  ])
    expect([claims, await signInWithOidc(claims)]).toEqual([claims, "account_not_linked"]);
  for (const claims of [{ email_verified: true, sub: "linked" }, { email_verified: "true" }, { xms_edov: true }])
    expect([claims, await signInWithOidc(claims)]).toEqual([claims, null]);
  expect(await signInWithOidc({ sub: "linked" })).toBeNull();

  const userInfo = { email: EMAIL, email_verified: true };
  expect(await signInWithOidc({}, { userInfo })).toBeNull();
  expect(await signInWithOidc({}, { userInfo: { ...userInfo, sub: "another" } })).toBe("unable_to_get_user_info");
  expect(await signInWithOidc({}, { userInfo: { ...userInfo, email: "other@example.com" } })).toBe("signup_disabled");
  const { privateKey: key } = generateKeyPairSync("rsa", { modulusLength: 2048 });
  expect(await signInWithOidc({ email_verified: true }, { key })).toBe("unable_to_get_user_info");
});

test("RAGCAUSE_OIDC_TRUST_EMAIL accepts a missing claim, but not a false one", async () => {
  const { signIn: signInWithOidc } = await startWithProvider({ RAGCAUSE_OIDC_TRUST_EMAIL: "true" });
  expect(await signInWithOidc()).toBeNull();
  expect(await signInWithOidc({ email_verified: false })).toBe("account_not_linked");
});

test("each failure is logged with its reason, and without the email", async () => {
  const { server, signIn: signInWithOidc } = await startWithProvider();
  await signInWithOidc();
  await signInWithOidc({}, { tokenReply: { error: "invalid_client" } });
  await signInWithOidc({}, { userInfo: { error: "invalid_token" } });
  await sendHttpRequest(server.url, "GET /api/v1/auth/callback/oidc?code=code");
  for (const text of ["account_not_linked", "invalid_client", '"code":401', "state_not_found"])
    await expect.poll(server.log, { timeout: 10_000 }).toContain(text);
  expect(server.log()).not.toContain(EMAIL);
});
