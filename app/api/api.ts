import { Hono } from "hono";
import { cors } from "hono/cors";
import * as z from "zod";
import { requireAuthentication } from "@/lib/features/auth/authorize";
import { readBody, type RequestBody } from "@/lib/ingest/receiver/read-body";
import { isIntakePath } from "@/lib/ingest/receiver/routes";
import { logError } from "@/lib/shared/telemetry/log";
import { runInSpan } from "@/lib/shared/telemetry/run-in-span";
import { getErrorMessage } from "@/lib/shared/text/error-message";
import { AppError } from "@/lib/shared/errors";
import { createErrorResponse } from "@/lib/shared/http-errors";
import { getQueryValues } from "@/lib/pipeline/views/filter";
import { truncateLine } from "@/lib/shared/text/clean-text";
import type { Endpoint } from "./endpoint";
import { ENDPOINTS } from "./endpoints";
import { forwardToIntake } from "./forward-to-intake";
import { parseInput } from "./parse-input";

const MAX_BODY_BYTES = 2 ** 20;
const MAX_DEPTH = 100;
/** By the path segment before `:id`. */
const RESOURCE_NAMES: Record<string, string> = {
  answers: "Answer",
  cases: "Golden case",
  chunks: "Chunk",
  documents: "Document",
  fixes: "Fix group",
  "group-replays": "Group replay",
  imports: "Import",
  keys: "API key",
  replays: "Replay",
  runs: "Eval run",
  sessions: "Session",
  traces: "Trace",
};

function computeNestingDepth(value: unknown): number {
  let depth = 0;
  for (let level = [value]; level.length && depth <= MAX_DEPTH; depth++)
    level = level.flatMap((item): unknown[] => (typeof item === "object" && item ? Object.values(item) : []));
  return depth;
}

const hasJsonType = ({ headers }: Request): boolean => /^application\/json\b/i.test(headers.get("content-type") ?? "");

/**
 * Requires `Content-Type: application/json`, which forces a CORS preflight and so prevents cross-site request forgery.
 */
async function readJsonBody(request: Request, isOptional = false): Promise<unknown> {
  const bytes = await readBody(
    (request.body ?? []) as RequestBody,
    MAX_BODY_BYTES,
    "Request body exceeds the limit of 1 MiB.",
  );
  if (isOptional && bytes.length === 0) return {};
  if (!hasJsonType(request)) {
    throw new AppError("unsupported_media_type", "Content-Type must be application/json.");
  }
  let body: unknown;
  try {
    body = JSON.parse(new TextDecoder().decode(bytes));
  } catch (error) {
    throw new AppError("invalid_request", `Request body is not valid JSON: ${getErrorMessage(error)}`);
  }
  if (computeNestingDepth(body) > MAX_DEPTH)
    throw new AppError("invalid_request", `Request body exceeds the maximum nesting depth of ${MAX_DEPTH}.`);
  return body;
}

async function parseBody({ body, isBodyOptional, takesFile }: Endpoint, request: Request): Promise<unknown> {
  if (body) return parseInput("field", await readJsonBody(request, isBodyOptional), body);
  // A route without a `body` schema also rejects unknown JSON fields.
  return !takesFile && hasJsonType(request)
    ? parseInput("field", (await readJsonBody(request, true)) ?? {})
    : undefined;
}

function describeNotFound({ method, path }: Endpoint, id: string | undefined): string {
  if (id === undefined) return `${method} ${path}: resource not found.`;
  return `${RESOURCE_NAMES[/([\w-]+)\/:id/.exec(path)![1]!] ?? "Resource"} "${truncateLine(id, 100)}" not found.`;
}

function createUnknownRouteResponse(method: string, path: string): Response {
  const matchingRoutes = ENDPOINTS.filter((route) =>
    new RegExp(`^/api/v1${route.path.replace(":id", "[^/]+")}$`).test(path),
  );
  const allowedMethods = [...new Set(matchingRoutes.map((route) => route.method))].join(", ");
  if (!allowedMethods) return createErrorResponse("not_found", `Unknown API path ${path}. See /api/v1/openapi.json.`);
  const response = createErrorResponse(
    "method_not_allowed",
    `Method ${method} is not allowed for ${path}. Allowed: ${allowedMethods}.`,
  );
  response.headers.set("allow", allowedMethods);
  return response;
}

/**
 * Handles every non-page request on the UI port. It runs outside Next.js, which would add a millisecond to each
 * request.
 */
export const api = new Hono()
  .use(async ({ req }, next) => (isIntakePath(req.path) ? forwardToIntake(req.raw) : next()))
  .use("/api/v1/feedback", cors({ allowMethods: ["POST"], maxAge: 7200 }))
  .notFound(({ req }) => createUnknownRouteResponse(req.method, req.path))
  .onError((error) => {
    if (error instanceof AppError) return createErrorResponse(error.code, error.message);
    if (error instanceof z.ZodError) return createErrorResponse("invalid_request", getErrorMessage(error));
    logError("request failed", error);
    return createErrorResponse("internal", "Internal server error. See the server log for details.");
  });

for (const route of ENDPOINTS) {
  const path = `/api/v1${route.path}`;
  api.on(route.method, path, ({ req }) =>
    runInSpan(`${route.method} ${path}`, async () => {
      if (!route.open) await requireAuthentication();
      const result = await route.run({
        id: req.param("id") ?? "",
        query: parseInput("query parameter", getQueryValues(req.query()), route.query),
        body: await parseBody(route, req.raw),
        request: req.raw,
      });
      if (!result) throw new AppError("not_found", describeNotFound(route, req.param("id")));
      if (typeof result === "string") return new Response(result, { headers: { "content-type": "application/json" } });
      return result instanceof Response ? result : Response.json(result);
    }),
  );
}
