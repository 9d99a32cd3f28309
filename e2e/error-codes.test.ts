import { expect, test } from "vitest";
import { sendHttpRequest } from "./auth-client";
import { startSharedServer } from "./shared-server";

const server = await startSharedServer();

test.each([
  ["GET /answers/abc", undefined, 404, "not_found", 'Answer "abc" not found.'],
  ["GET /evals/runs/abc?project=shop", undefined, 404, "not_found", 'Eval run "abc" not found.'],
  ["GET /unknown", undefined, 404, "not_found", "Unknown API path /api/v1/unknown."],
  ["PUT /status", {}, 405, "method_not_allowed", "Method PUT is not allowed"],
  ["GET /evals/cases", undefined, 400, "invalid_request", "Missing query parameter `project`"],
  ["POST /evals/cases?project=shop", {}, 400, "invalid_request", "Missing field `question`"],
  ["POST /feedback", { traceId: 5, rating: "up" }, 400, "invalid_request", "Invalid field `traceId`: must be a string"],
  ["POST /feedback", { comment: "x".repeat(2 ** 20) }, 413, "payload_too_large", "exceeds the limit of 1 MiB"],
])("%s responds with a status, a code and a message (%#)", async (route, body, status, code, message) => {
  const response = await sendHttpRequest(server.url, route.replace(" ", " /api/v1"), {}, body);
  expect([response.status, JSON.parse(response.text)]).toEqual([
    status,
    { error: { code, message: expect.stringContaining(message) } },
  ]);
});
