import * as z from "zod";
import {
  compareReleases,
  explainComparison,
  getPromptChange,
  prioritizeReleasePair,
} from "@/lib/features/releases/compare-releases";
import { formatComparisonMarkdown } from "@/lib/features/releases/comparison-markdown";
import {
  listMixAsJson,
  listReleasesAsJson,
  mixSchema,
  releaseQuerySchema,
} from "@/lib/features/releases/list-releases";
import { pairFieldsSchema, pairSchema } from "@/lib/features/releases/pair";
import { addMetadataFilters } from "@/lib/pipeline/views/filter";
import { pricesSetting } from "@/lib/pipeline/costs/prices-setting";
import { comparisonSchema, mixPageSchema, releasePageSchema } from "@/lib/features/releases/responses";
import { differencesSchema, promptChangeSchema } from "@/lib/features/releases/differences-response";
import { defineEndpoint, projectQuerySchema, type Endpoint } from "../endpoint";
import { createSettingEndpoints } from "./settings";

export const releaseEndpoints: Endpoint[] = [
  ...createSettingEndpoints(pricesSetting),
  defineEndpoint({
    method: "GET",
    path: "/releases",
    summary: "Count the causes of each release, with rates and their intervals",
    query: releaseQuerySchema,
    response: releasePageSchema,
    run: ({ query }) => listReleasesAsJson(query),
  }),
  defineEndpoint({
    method: "GET",
    path: "/mix",
    summary: "Count the causes by day, week, release, route, prompt version or model",
    query: mixSchema,
    response: mixPageSchema,
    run: ({ query }) => listMixAsJson(query),
  }),
  defineEndpoint({
    method: "GET",
    path: "/releases/compare",
    summary: "Compare two releases' failure rates for each cause",
    query: pairSchema,
    response: comparisonSchema,
    run: ({ query }) => compareReleases(query),
  }),
  defineEndpoint({
    method: "GET",
    path: "/releases/differences",
    summary: "List the differences between two releases. The Markdown format includes the verdict",
    query: addMetadataFilters(pairFieldsSchema.extend({ format: z.enum(["json", "markdown"]).default("json") })),
    replyTypes: ["application/json", "text/markdown"],
    response: differencesSchema,
    async run({ query: { format, ...pair } }) {
      const comparison = await compareReleases(pair);
      const differences = await explainComparison(comparison);
      if (format === "json") return differences;
      const headers = { "content-type": "text/markdown; charset=utf-8" };
      return new Response(formatComparisonMarkdown(comparison, differences), { headers });
    },
  }),
  defineEndpoint({
    method: "POST",
    path: "/releases/rediagnose",
    summary: "Prioritize two releases in the local model's queue",
    body: pairFieldsSchema
      .pick({ baseline: true, candidate: true, environment: true, route: true })
      .extend(projectQuerySchema.shape),
    response: z.object({ answers: z.number() }),
    run: ({ body }) => prioritizeReleasePair(body),
  }),
  defineEndpoint({
    method: "GET",
    path: "/answers/:id/prompt-diff",
    summary: "Compare an answer's prompt with the version before",
    response: z.object({ change: promptChangeSchema.nullable() }),
    run: ({ id }) => getPromptChange(id),
  }),
];
