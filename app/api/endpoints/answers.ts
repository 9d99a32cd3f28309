import * as z from "zod";
import { openAnswer } from "@/lib/features/answers/open-answer";
import { countAnswers } from "@/lib/features/answers/count-answers";
import { getSession, sessionQuerySchema } from "@/lib/features/answers/get-session";
import { sessionPageSchema } from "@/lib/features/answers/session-response";
import { getTraceSpans } from "@/lib/features/answers/get-answer";
import { listAnswers, pageSchema } from "@/lib/features/answers/list-answers";
import { addMetadataFilters, answerFilterSchema, filterSchema } from "@/lib/pipeline/views/filter";
import { answerPageSchema, answerViewSchema } from "@/lib/features/answers/responses";
import { spanViewSchema } from "@/lib/pipeline/views/responses";
import { createListSchema, defineEndpoint, type Endpoint } from "../endpoint";

export const answerEndpoints: Endpoint[] = [
  defineEndpoint({
    method: "GET",
    path: "/answers",
    summary: "List answers, by default newest first",
    query: addMetadataFilters(filterSchema.extend(pageSchema.shape)),
    response: answerPageSchema,
    run: ({ query: { cursor, limit, sort, ...filter } }) => listAnswers(filter, { cursor, limit, sort }),
  }),
  defineEndpoint({
    method: "GET",
    path: "/answers/count",
    summary: "Count the answers of a filter. `capped` says that counting stopped early",
    query: answerFilterSchema,
    response: z.object({ count: z.number(), capped: z.boolean() }),
    run: ({ query }) => countAnswers(query),
  }),
  defineEndpoint({
    method: "GET",
    path: "/answers/:id/spans",
    summary: "List the spans of an answer's trace, depth first, with their stages",
    response: createListSchema(spanViewSchema),
    run: ({ id }) => getTraceSpans(id).then((items) => (items.length ? { items } : null)),
  }),
  defineEndpoint({
    method: "GET",
    path: "/answers/:id",
    summary: "Get an answer by its id or its trace id",
    response: answerViewSchema,
    run: ({ id }) => openAnswer(id),
  }),
  defineEndpoint({
    method: "GET",
    path: "/sessions/:id",
    summary: "List the turns of a session in order, 50 at a time",
    query: sessionQuerySchema,
    response: sessionPageSchema,
    run: ({ id, query }) => getSession(id, query),
  }),
];
