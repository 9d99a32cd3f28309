import { describe, expect, test } from "vitest";
import { startRecordingServer } from "@/examples/help-centre/local-server";
import { createIssue } from "./github";

const TICKET = { title: "A stale chunk", link: "http://ragcause.example/fixes/1", markdown: "Twelve answers." };
const ISSUE = "https://github.example/o/r/issues/1";

/**
 * Starts a mock of GitHub that sends `replies` in order, and then succeeds. "lost" creates the issue and closes the
 * connection.
 */
async function startMockGitHub(...replies) {
  const issues = [];
  const { url, received } = await startRecordingServer((response, { method }) => {
    const reply = replies.shift();
    if (reply?.status) return response.writeHead(reply.status, reply.headers).end('{"message": "Not now."}');
    if (method === "GET") return response.end(JSON.stringify(issues));
    issues.push({ ...JSON.parse(received.at(-1).body), html_url: ISSUE });
    return reply === "lost" ? response.destroy() : response.writeHead(201).end(JSON.stringify(issues.at(-1)));
  });
  return {
    issues,
    methods: () => received.map(({ request }) => request.method),
    send: (triedAt = null) => createIssue({ url, repository: "o/r", token: "t" }, TICKET, "key", triedAt),
  };
}

// Each limit has already expired, so a client that waited and retried would succeed.
describe.each([
  ["primary", 403, { "x-ratelimit-remaining": "0", "x-ratelimit-reset": "1" }],
  ["primary", 429, { "x-ratelimit-remaining": "0", "x-ratelimit-reset": "1" }],
  ["secondary", 403, { "retry-after": "0" }],
  ["secondary", 429, { "retry-after": "0" }],
])("at a %s rate limit sent as %i", (_, status, headers) => {
  test("makes one request and reports the reason, and a later attempt creates the issue", async () => {
    const github = await startMockGitHub({ status, headers });
    await expect(github.send()).rejects.toThrow(new RegExp(`returned HTTP ${status}\\. .*rate limit`));
    expect(github.methods()).toEqual(["POST"]);

    expect(await github.send(Date.now())).toBe(ISSUE);
    expect(github.issues).toHaveLength(1);
  });

  test("a search for a lost issue stops, and no second issue is made", async () => {
    const github = await startMockGitHub("lost", { status, headers });
    await expect(github.send()).rejects.toThrow("rate limit");
    expect(await github.send(Date.now())).toBe(ISSUE);
    expect(github.methods()).toEqual(["POST", "GET", "GET"]);
  });
});

test("a server error is retried, unlike a rate limit", async () => {
  const github = await startMockGitHub({ status: 502 });
  expect(await github.send()).toBe(ISSUE);
  expect(github.methods()).toEqual(["POST", "GET", "POST"]);
});
