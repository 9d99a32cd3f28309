import * as z from "zod";
import { caseSchema } from "@/lib/ingest/files/golden-case";
import {
  addResults,
  deleteRun,
  finishRun,
  getRun,
  listRuns,
  resultsSchema,
  runQuerySchema,
  runsQuerySchema,
} from "@/lib/features/evals/runs";
import {
  addCase,
  caseQuerySchema,
  changeCase,
  deleteGoldenCase,
  caseFromAnswerSchema,
  getCase,
  listCases,
  createCaseFromAnswer,
} from "@/lib/features/golden-cases/cases";
import { createGroupCases } from "@/lib/features/golden-cases/create-group-cases";
import { fixScopeSchema } from "@/lib/features/fixes/list-fixes";
import { draftCases, draftSchema } from "@/lib/features/golden-cases/draft-cases";
import {
  exportCases,
  importCases,
  importOptionsSchema,
  previewCaseImport,
} from "@/lib/features/golden-cases/golden-file";
import {
  caseViewSchema,
  changesSchema,
  groupCasesSchema,
  importPreviewSchema,
  originalAnswerSchema,
  savedCaseSchema,
} from "@/lib/features/golden-cases/responses";
import { runSchema, runViewSchema } from "@/lib/features/evals/responses";
import { createListSchema, defineEndpoint, projectQuerySchema, type Endpoint } from "../endpoint";
import { createDownloadResponse, createUpload, uploadQuerySchema } from "./files";

export const evalEndpoints: Endpoint[] = [
  defineEndpoint({
    method: "GET",
    path: "/evals/golden",
    summary: "Download the golden set as JSON Lines",
    query: projectQuerySchema,
    replyTypes: ["application/x-ndjson"],
    run: async ({ query }) =>
      createDownloadResponse(await exportCases(query.project), "application/x-ndjson", "golden.jsonl"),
  }),
  defineEndpoint({
    method: "POST",
    path: "/evals/golden",
    summary:
      "Add or replace the golden cases of the file in the body. 409 if it lacks a later edit, unless `conflicts` is set",
    query: uploadQuerySchema.extend(projectQuerySchema.shape).extend(importOptionsSchema.shape),
    takesFile: true,
    response: changesSchema,
    run: ({ query: { conflicts, previewedAt, ...query }, request }) =>
      importCases({ ...createUpload(query, request), project: query.project }, { conflicts, previewedAt }),
  }),
  defineEndpoint({
    method: "POST",
    path: "/evals/golden/preview",
    summary: "Preview the changes that importing the file in the body would make",
    query: uploadQuerySchema.extend(projectQuerySchema.shape),
    takesFile: true,
    response: importPreviewSchema,
    run: ({ query, request }) => previewCaseImport({ ...createUpload(query, request), project: query.project }),
  }),
  defineEndpoint({
    method: "GET",
    path: "/evals/cases",
    summary: "List golden cases, newest first",
    query: caseQuerySchema,
    response: createListSchema(caseViewSchema).extend({ total: z.number(), drafts: z.number() }),
    run: ({ query }) => listCases(query),
  }),
  defineEndpoint({
    method: "POST",
    path: "/evals/cases",
    summary: "Add a golden case",
    query: projectQuerySchema,
    body: caseSchema,
    response: caseViewSchema,
    run: ({ query, body }) => addCase(query.project, body),
  }),
  defineEndpoint({
    method: "POST",
    path: "/answers/:id/case",
    summary:
      "Create a golden case from an answer and its corrections. 409 if they would overwrite an edit, unless `replace` is set",
    body: caseFromAnswerSchema,
    response: savedCaseSchema,
    run: ({ id, body }) => createCaseFromAnswer(id, body),
  }),
  defineEndpoint({
    method: "POST",
    path: "/fixes/:id/cases",
    summary: "Create a golden case from each of a group's latest 200 answers",
    query: fixScopeSchema,
    response: groupCasesSchema,
    run: ({ id, query }) => createGroupCases(id, query),
  }),
  defineEndpoint({
    method: "POST",
    path: "/evals/drafts",
    summary: "Draft golden cases from the project's documents with its LLM",
    query: projectQuerySchema,
    body: draftSchema,
    response: z.object({ added: z.number(), problem: z.string().optional() }),
    run: ({ query, body }) => draftCases(query.project, body.count),
  }),
  defineEndpoint({
    method: "GET",
    path: "/evals/cases/:id",
    summary: "Get a golden case",
    query: projectQuerySchema,
    response: caseViewSchema,
    run: ({ id, query }) => getCase(query.project, id),
  }),
  defineEndpoint({
    method: "PUT",
    path: "/evals/cases/:id",
    summary: "Replace a golden case, if it is still at `version`. Leaving out `modelWritten` accepts a draft",
    query: projectQuerySchema,
    body: caseSchema.extend({
      version: z.number().int().optional(),
      answerId: z.string().nullish().describe("Ignored, so that a case can be sent back as it was read"),
      originalAnswer: originalAnswerSchema.nullish().describe("Ignored, like `answerId`"),
    }),
    response: savedCaseSchema,
    run: ({ id, query, body: { answerId: _answerId, originalAnswer: _originalAnswer, ...change } }) =>
      changeCase(query.project, id, change),
  }),
  defineEndpoint({
    method: "DELETE",
    path: "/evals/cases/:id",
    summary: "Delete a golden case",
    query: projectQuerySchema,
    response: caseViewSchema,
    run: ({ id, query }) => deleteGoldenCase(query.project, id),
  }),
  defineEndpoint({
    method: "GET",
    path: "/evals/runs",
    summary: "List runs with their scores, newest first",
    query: runsQuerySchema,
    response: createListSchema(runSchema).extend({ nextCursor: z.string().nullable() }),
    run: ({ query }) => listRuns(query),
  }),
  defineEndpoint({
    method: "POST",
    path: "/evals/runs/:id/results",
    summary: "Add results to a run that is being sent",
    query: projectQuerySchema,
    body: resultsSchema,
    response: z.object({ stored: z.number() }),
    run: ({ id, query, body }) => addResults(query.project, id, body.results),
  }),
  defineEndpoint({
    method: "PUT",
    path: "/evals/runs/:id",
    summary: "Finish a run, so that it is listed",
    query: projectQuerySchema,
    body: z.object({ k: z.number().int().min(1).max(10_000) }),
    response: z.object({ id: z.string() }),
    run: ({ id, query, body }) => finishRun(query.project, id, body.k),
  }),
  defineEndpoint({
    method: "GET",
    path: "/evals/runs/:id",
    summary: "Compare a run with a baseline run, case by case",
    query: runQuerySchema,
    response: runViewSchema,
    run: ({ id, query }) => getRun(id, query),
  }),
  defineEndpoint({
    method: "DELETE",
    path: "/evals/runs/:id",
    summary: "Delete a run, and keep its traces",
    query: projectQuerySchema,
    response: z.object({ id: z.string() }),
    run: ({ id, query }) => deleteRun(query.project, id),
  }),
];
