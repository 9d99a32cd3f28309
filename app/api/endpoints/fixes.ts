import * as z from "zod";
import {
  groupDecisionSchema,
  groupUpdateSchema,
  reviewFixGroup,
  undoFixGroupReview,
  updateFixGroup,
} from "@/lib/features/fixes/decide-fix";
import { fixListSchema, fixScopeSchema, getFix, listFixes } from "@/lib/features/fixes/list-fixes";
import { fixGroupSchema, fixStateSchema } from "@/lib/features/fixes/responses";
import { createListSchema, defineEndpoint, projectQuerySchema, type Endpoint } from "../endpoint";

export const fixEndpoints: Endpoint[] = [
  defineEndpoint({
    method: "GET",
    path: "/fixes",
    summary: "List groups of failures that one change would fix, the widest first",
    query: fixListSchema,
    response: createListSchema(fixGroupSchema).extend({ counts: z.record(fixStateSchema, z.number()) }),
    run: ({ query }) => listFixes(query),
  }),
  defineEndpoint({
    method: "GET",
    path: "/fixes/:id",
    summary: "Get a group",
    query: fixScopeSchema,
    response: fixGroupSchema,
    run: ({ id, query }) => getFix(id, query),
  }),
  defineEndpoint({
    method: "PUT",
    path: "/fixes/:id",
    summary: "Mark a group fixed or open, or set its owner",
    query: fixScopeSchema,
    body: groupUpdateSchema,
    response: fixGroupSchema,
    run: ({ id, query, body }) => updateFixGroup(id, query, body),
  }),
  defineEndpoint({
    method: "POST",
    path: "/fixes/:id/review",
    summary: "Review every unreviewed answer of a group",
    query: fixScopeSchema,
    body: groupDecisionSchema,
    response: z.object({
      labelled: z.number(),
      kept: z.number(),
      time: z.string().describe("The `time` of each new review"),
    }),
    run: ({ id, query, body }) => reviewFixGroup(id, query, body),
  }),
  defineEndpoint({
    method: "DELETE",
    path: "/group-reviews",
    summary: "Undo the review of a group, by its `time`",
    query: projectQuerySchema.extend({ time: z.iso.datetime() }),
    response: z.object({ removed: z.number() }),
    run: ({ query }) => undoFixGroupReview(query.project, query.time),
  }),
];
