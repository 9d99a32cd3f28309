import * as z from "zod";
import {
  deleteUpload,
  markChunk,
  uploadDocumentFile,
  uploadDocuments,
} from "@/lib/features/documents/change-documents";
import { markSchema } from "@/lib/pipeline/views/marks";
import {
  documentListSchema,
  documentScopeSchema,
  getChunk,
  getAnswerChunks,
  getDocument,
  listDocuments,
} from "@/lib/features/documents/read-documents";
import { ifExistsSchema, uploadSchema } from "@/lib/features/documents/upload";
import {
  chunkStatusSchema,
  chunkViewSchema,
  documentViewSchema,
  markViewSchema,
} from "@/lib/features/documents/responses";
import { createListSchema, defineEndpoint, projectQuerySchema, type Endpoint } from "../endpoint";
import { createUpload } from "./files";

export const documentEndpoints: Endpoint[] = [
  defineEndpoint({
    method: "GET",
    path: "/documents",
    summary: "List the documents that answers have retrieved, or the uploaded ones",
    query: documentListSchema,
    response: createListSchema(documentViewSchema).extend({ total: z.number() }),
    run: ({ query }) => listDocuments(query),
  }),
  defineEndpoint({
    method: "POST",
    path: "/documents",
    summary: "Upload documents, replacing those with the same source unless `ifExists` says otherwise",
    query: projectQuerySchema,
    body: z.object({ documents: z.array(uploadSchema).min(1).max(500), ifExists: ifExistsSchema }),
    response: z.object({ ids: z.string().array() }),
    run: ({ query, body }) => uploadDocuments(query.project, body.documents, body.ifExists),
  }),
  defineEndpoint({
    method: "POST",
    path: "/documents/file",
    summary: "Upload the PDF, Word, HTML, Markdown or text file in the body as a document",
    query: projectQuerySchema.extend({
      name: uploadSchema.shape.source.describe("The document's source. Its extension determines the format"),
      modifiedAt: uploadSchema.shape.modifiedAt,
      ifExists: ifExistsSchema,
    }),
    takesFile: true,
    response: z.object({ ids: z.string().array() }),
    run: ({ query, request }) => uploadDocumentFile(query, createUpload(query, request)),
  }),
  defineEndpoint({
    method: "GET",
    path: "/documents/:id",
    summary: "Get a document with its chunks",
    query: documentScopeSchema,
    response: documentViewSchema.extend({ chunks: chunkViewSchema.array(), more: z.boolean() }),
    run: ({ id, query }) => getDocument(query, id),
  }),
  defineEndpoint({
    method: "DELETE",
    path: "/documents/:id",
    summary: "Delete an uploaded document",
    query: projectQuerySchema,
    response: z.object({ id: z.string() }),
    run: ({ id, query }) => deleteUpload(query.project, id),
  }),
  defineEndpoint({
    method: "GET",
    path: "/answers/:id/chunks",
    summary: "Get the id, the counts and the mark of each chunk that an answer retrieved",
    response: createListSchema(chunkStatusSchema.nullable()),
    run: ({ id }) => getAnswerChunks(id),
  }),
  defineEndpoint({
    method: "GET",
    path: "/chunks/:id",
    summary: "Get a chunk, with its usage counts",
    query: documentScopeSchema,
    response: chunkViewSchema,
    run: ({ id, query }) => getChunk(query, id),
  }),
  defineEndpoint({
    method: "PUT",
    path: "/chunks/:id/mark",
    summary: "Mark a chunk stale or wrong, and diagnose the answers that use it again",
    query: projectQuerySchema,
    body: markSchema,
    response: z.object({ mark: markViewSchema.nullable() }),
    run: ({ id, query, body }) => markChunk(query.project, id, body),
  }),
  defineEndpoint({
    method: "DELETE",
    path: "/chunks/:id/mark",
    summary: "Remove a chunk's mark",
    query: projectQuerySchema,
    response: z.object({ mark: markViewSchema.nullable() }),
    run: ({ id, query }) => markChunk(query.project, id, null),
  }),
];
