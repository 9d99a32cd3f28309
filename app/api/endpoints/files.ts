import { setTimeout } from "node:timers/promises";
import * as z from "zod";
import { exportAnswers } from "@/lib/features/answers/export/export-answers";
import { EXPORT_FORMATS } from "@/lib/features/answers/export/export-row";
import { exportTrace } from "@/lib/features/answers/export/export-trace";
import type { ImportTarget } from "@/lib/features/import/import-file";
import {
  importReviews,
  importUpload,
  filterExistingTraceIds,
  previewUpload,
  reviewsSchema,
  traceIdsSchema,
  type UploadedImportFile,
} from "@/lib/features/import/import-service";
import {
  importedTracesSchema,
  listImports,
  recordImportedTraces,
  undoImport,
} from "@/lib/features/import/import-history";
import { parseColumnOverride } from "@/lib/ingest/files/column-mapper";
import { createInternalAuthHeaders } from "@/lib/features/intake/internal-auth-headers";
import { truncateLine } from "@/lib/shared/text/clean-text";
import { AppError } from "@/lib/shared/errors";
import { getErrorCode } from "@/lib/shared/http-errors";
import { addMetadataFilters, filterSchema } from "@/lib/pipeline/views/filter";
import {
  importedSchema,
  importSummarySchema,
  filePreviewSchema,
  undoResultSchema,
} from "@/lib/features/import/responses";
import { createListSchema, defineEndpoint, projectQuerySchema, type Endpoint } from "../endpoint";
import { forwardToIntake } from "../forward-to-intake";

const MAX_INTAKE_ATTEMPTS = 30;
const nameSchema = z
  .string()
  .trim()
  .min(1)
  .max(200)
  .transform((text) => truncateLine(text, 200));
export const uploadQuerySchema = z.object({ project: nameSchema.optional(), name: nameSchema.default("The file") });

export function createUpload(query: z.infer<typeof uploadQuerySchema>, { headers, body }: Request): UploadedImportFile {
  // A cross-site page can post these content types without a CORS preflight.
  if (/^\s*(?:$|text\/plain|multipart\/form-data|application\/x-www-form)/i.test(headers.get("content-type") ?? ""))
    throw new AppError(
      "unsupported_media_type",
      "Content-Type must be application/octet-stream, with the file as the request body.",
    );
  return { ...query, size: Number(headers.get("content-length")), body: (body ?? []) as AsyncIterable<Uint8Array> };
}

const importQuerySchema = uploadQuerySchema.extend({
  column: z
    .string()
    .optional()
    .describe("`FIELD=NAME` reads the column `NAME` as a field, and `metadata=NAME` leaves it unread. Repeatable"),
});

function createImportUpload(query: z.infer<typeof importQuerySchema>, request: Request): UploadedImportFile {
  // `query` has only the first value of a repeated parameter.
  const columns = new URL(request.url).searchParams.getAll("column").map(parseColumnOverride);
  return { ...createUpload(query, request), columns };
}

/** Returns a function that posts OTLP to intake with the permissions of the caller of `request`, and retries on 503. */
async function createOtlpPoster(request: Request, project: string | undefined): Promise<ImportTarget["postOtlp"]> {
  const headers = { ...(await createInternalAuthHeaders(project)), "content-type": "application/json" };
  return async (path, body) => {
    for (let attempt = 1; ; attempt++) {
      const response = await forwardToIntake(
        new Request(new URL(path, request.url), { method: "POST", headers, body }),
      );
      const responseBody = (await response.json()) as { message?: string; partialSuccess?: { errorMessage?: string } };
      const errorMessage = responseBody.message ?? responseBody.partialSuccess?.errorMessage;
      if (response.ok && !errorMessage) return;
      if (response.status !== 503 || attempt === MAX_INTAKE_ATTEMPTS)
        throw new AppError(response.ok ? "invalid_file" : getErrorCode(response.status), errorMessage ?? "");
      await setTimeout(1000);
    }
  };
}

export function createDownloadResponse(body: BodyInit, type: string, fileName: string): Response {
  const disposition = `attachment; filename="${fileName.replace(/[^\w.-]+/g, "-")}"`;
  return new Response(body, { headers: { "content-type": type, "content-disposition": disposition } });
}

export const fileEndpoints: Endpoint[] = [
  defineEndpoint({
    method: "GET",
    path: "/export",
    summary: "Export the answers of a filter, with their reviews, as importable rows",
    query: addMetadataFilters(filterSchema.extend({ format: z.enum(["csv", "jsonl"]).default("jsonl") })),
    replyTypes: Object.values(EXPORT_FORMATS).map(({ type }) => type),
    async run({ query: { format, ...filter } }) {
      const fileName = `${filter.project ?? "all"}-answers-${new Date().toISOString().slice(0, 10)}.${format}`;
      return createDownloadResponse(await exportAnswers(filter, format), EXPORT_FORMATS[format].type, fileName);
    },
  }),
  defineEndpoint({
    method: "GET",
    path: "/answers/:id/trace",
    summary: "Download an answer's trace as OTLP JSON",
    async run({ id }) {
      const trace = await exportTrace(id);
      return trace && createDownloadResponse(trace.json, "application/json", `trace-${trace.traceId}.json`);
    },
  }),
  defineEndpoint({
    method: "POST",
    path: "/import",
    summary: "Import the file in the body: rows or OTLP JSON. Nothing is stored unless all of it can be read",
    query: importQuerySchema,
    takesFile: true,
    response: importedSchema,
    run: async ({ query, request }) =>
      importUpload(createImportUpload(query, request), await createOtlpPoster(request, query.project)),
  }),
  defineEndpoint({
    method: "POST",
    path: "/import/preview",
    summary: "Preview and validate the file in the body, without storing it",
    query: importQuerySchema,
    takesFile: true,
    response: filePreviewSchema,
    run: ({ query, request }) => previewUpload(createImportUpload(query, request)),
  }),
  defineEndpoint({
    method: "POST",
    path: "/import/known",
    summary: "List which of these traces exist in a project",
    query: projectQuerySchema,
    body: traceIdsSchema,
    response: z.object({ traceIds: z.string().array() }),
    run: ({ query, body }) => filterExistingTraceIds(query.project, body.traceIds),
  }),
  defineEndpoint({
    method: "POST",
    path: "/import/reviews",
    summary: "Store the reviews of an export, with their authors and times",
    query: projectQuerySchema,
    body: reviewsSchema,
    response: z.object({ stored: z.number() }),
    run: ({ query, body }) => importReviews(query.project, body.reviews),
  }),
  defineEndpoint({
    method: "POST",
    path: "/import/traces",
    summary: "Record the traces that an import is about to send, so that it can be undone",
    query: projectQuerySchema,
    body: importedTracesSchema,
    response: z.object({ recorded: z.number() }),
    run: ({ query, body }) => recordImportedTraces(query.project, body),
  }),
  defineEndpoint({
    method: "GET",
    path: "/imports",
    summary: "List the latest imports",
    query: projectQuerySchema.partial(),
    response: createListSchema(importSummarySchema),
    run: ({ query }) => listImports(query.project),
  }),
  defineEndpoint({
    method: "DELETE",
    path: "/imports/:id",
    summary: "Undo an import: delete the traces that it added, with their answers, feedback and reviews",
    response: undoResultSchema,
    run: ({ id }) => undoImport(id),
  }),
];
