import * as z from "zod";
import { alertsSetting } from "@/lib/features/alerts/alerts-setting";
import { listAlerts, sendTestAlert } from "@/lib/features/alerts/list-alerts";
import { alertListSchema } from "@/lib/features/alerts/responses";
import { outboundUrlSchema } from "@/lib/shared/http-client";
import { defineEndpoint, projectQuerySchema, type Endpoint } from "../endpoint";
import { createSettingEndpoints } from "./settings";

export const alertEndpoints: Endpoint[] = [
  ...createSettingEndpoints(alertsSetting),
  defineEndpoint({
    method: "GET",
    path: "/alerts",
    summary: "List a project's latest alerts, and whether each was delivered",
    query: projectQuerySchema,
    response: alertListSchema,
    run: ({ query }) => listAlerts(query.project),
  }),
  defineEndpoint({
    method: "POST",
    path: "/alerts/test",
    summary: "Send a test message to `url`, or else to the project's saved webhook",
    query: projectQuerySchema,
    body: z.object({ url: outboundUrlSchema.optional() }),
    isBodyOptional: true,
    response: z.object({ sent: z.string() }),
    run: ({ query, body }) => sendTestAlert(query.project, body.url),
  }),
];
