import { checkSetup } from "@/lib/server/operations/setup/check-setup";
import { setupSchema } from "@/lib/server/operations/responses";
import { defineEndpoint, projectQuerySchema, type Endpoint } from "../endpoint";

export const setupEndpoints: Endpoint[] = [
  defineEndpoint({
    method: "GET",
    path: "/setup",
    summary: "Get a project's received traces, their missing fields, and the code that adds those",
    query: projectQuerySchema.partial(),
    response: setupSchema,
    run: ({ query }) => checkSetup(query.project),
  }),
];
