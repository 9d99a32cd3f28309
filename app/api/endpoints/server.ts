import * as z from "zod";
import { getStatus } from "@/lib/server/operations/get-status";
import { checkHealth } from "@/lib/server/operations/health";
import { deleteDemo } from "@/lib/features/projects/delete-demo";
import { healthSchema, statusSchema } from "@/lib/server/operations/responses";
import { defineEndpoint, type Endpoint } from "../endpoint";

export const serverEndpoints: Endpoint[] = [
  defineEndpoint({
    method: "GET",
    path: "/health",
    summary: "Check a write, a read and each thread. 503 if one fails",
    open: true,
    otherStatuses: { 503: "The same report, when a check fails" },
    response: healthSchema,
    run: () => checkHealth().then((health) => Response.json(health, { status: health.ok ? 200 : 503 })),
  }),
  defineEndpoint({
    method: "GET",
    path: "/metrics",
    summary: "Prometheus metrics",
    replyTypes: ["text/plain"],
    run: async () => (await import("@/lib/server/operations/metrics")).renderMetrics(),
  }),
  defineEndpoint({
    method: "GET",
    path: "/status",
    summary: "Count what is stored and what is pending",
    response: statusSchema,
    run: () => getStatus(),
  }),
  defineEndpoint({
    method: "DELETE",
    path: "/demo",
    summary: "Delete the demo for good",
    response: z.object({}),
    run: () => deleteDemo().then(() => ({})),
  }),
];
