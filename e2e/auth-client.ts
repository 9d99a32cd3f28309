import { request, type IncomingHttpHeaders } from "node:http";
import { text } from "node:stream/consumers";
import type { TestServer } from "./server";

export type RequestHeaders = Record<string, string>;
export const PASSWORD = "a long enough password";

/**
 * Sends a request with exactly `headers`, which `fetch` does not allow. A string or Buffer `body` is sent unchanged,
 * any other as JSON.
 */
export function sendHttpRequest(url: string, route: string, headers: RequestHeaders = {}, body?: unknown) {
  const [method, path] = route.split(" ");
  const bytes = typeof body === "string" || body instanceof Buffer ? body : JSON.stringify(body);
  const requestHeaders = { ...(body !== undefined && { "content-type": "application/json" }), ...headers };
  return new Promise<{ status: number; headers: IncomingHttpHeaders; text: string }>((resolve, reject) => {
    const clientRequest = request(url + path, { method, headers: requestHeaders }, (response) => {
      text(response).then(
        (responseText) => resolve({ status: response.statusCode!, headers: response.headers, text: responseText }),
        reject,
      );
    });
    clientRequest.on("error", reject).end(bytes);
  });
}

/** Calls the API and returns the JSON response. Throws unless the status is 200. */
export async function callApiOrThrow(server: TestServer, route: string, body?: unknown) {
  const response = await sendHttpRequest(server.url, route.replace(" ", " /api/v1"), server.headers, body);
  if (response.status !== 200) throw new Error(`${route}: ${response.status} ${response.text}`);
  return JSON.parse(response.text);
}

export function postSignIn(server: TestServer, email: string, password = PASSWORD, link?: string) {
  const token = link && new URL(link).searchParams.get("token");
  return sendHttpRequest(server.url, "POST /api/v1/auth/sign-in", {}, { email, password, token });
}

export function extractCookieHeader({
  headers,
  text: responseText,
}: Awaited<ReturnType<typeof sendHttpRequest>>): RequestHeaders {
  if (!headers["set-cookie"]) throw new Error(`No cookie came with ${responseText}`);
  return { cookie: headers["set-cookie"].map((cookie) => cookie.split(";")[0]).join("; ") };
}

/** Creates a user with `role`, signs in through the invitation link, and returns the cookie header. */
export async function addSignedInUser(server: TestServer, email: string, role: string, project = "") {
  const { link } = await callApiOrThrow(server, "PUT /people", { email, role, project });
  return extractCookieHeader(await postSignIn(server, email, PASSWORD, link));
}

export async function createTestApiKey(server: TestServer, scope: string, project = ""): Promise<string> {
  return (await callApiOrThrow(server, "POST /keys", { name: scope, scope, project })).key;
}

export const buildBearerHeader = (key: string): RequestHeaders => ({ authorization: `Bearer ${key}` });
