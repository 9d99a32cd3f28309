import { expect, test } from "vitest";
import { startRecordingServer } from "@/examples/help-centre/local-server";
import { outboundUrlSchema, postJson } from "./http-client";
import { escapeSlackText } from "./outbound/escape-slack-text";

const SECRET_PATH = "/hooks/s3cret";

test("retries after a 503 and after a timeout", async () => {
  let attemptCount = 0;
  const { url, received } = await startRecordingServer((response) => {
    if (++attemptCount !== 2) response.writeHead(attemptCount === 1 ? 503 : 200, { "retry-after": "0" }).end();
  });
  await postJson(url + SECRET_PATH, { text: "hello" }, { timeoutMs: 1000 });
  expect(new Set(received.map(({ body }) => String(body)))).toEqual(new Set(['{"text":"hello"}']));
  expect(attemptCount).toBe(3);
});

test("does not follow or retry a redirect, and omits the path and the response body from the error", async () => {
  const redirectTarget = await startRecordingServer();
  const { url, received } = await startRecordingServer((response) =>
    response.writeHead(307, { location: redirectTarget.url }).end(SECRET_PATH),
  );
  const error = await postJson(url + SECRET_PATH, {}).catch((failure) => failure);
  expect(error.message).toMatch(/^127\.0\.0\.1:\d+ returned HTTP 307, a redirect/);
  expect(error.stack).not.toContain("s3cret");
  expect([received.length, redirectTarget.received.length]).toEqual([1, 0]);
});

test("keeps a malformed token out of the error", async () => {
  const { url } = await startRecordingServer();
  const error = await postJson(url, {}, { headers: { authorization: "s3cret\nmore" } }).catch((failure) => failure);
  expect(error.message).toMatch(/^Cannot connect to [\d.:]+\.$/);
});

test.each(["file:///tmp/x", "hooks.example/x", "https://me:pw@hooks.example/x"])("rejects the URL %s", (url) => {
  expect(outboundUrlSchema.safeParse(url).success).toBe(false);
});

test("escapes Slack mentions and links without changing the visible text", () => {
  const text = escapeSlackText("<!channel> @here *now* https://a.example [x](y)");
  expect(text).not.toMatch(/<|@here|\*now|:\/\/|a\.example|\]\(/);
  expect(text.replaceAll("\u200B", "")).toBe("&lt;!channel&gt; @here *now* https://a.example [x](y)");
});
