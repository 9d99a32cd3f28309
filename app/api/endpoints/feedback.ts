import * as z from "zod";
import { feedbackSchema, submitFeedback } from "@/lib/features/feedback/send-feedback";
import { defineEndpoint, type Endpoint } from "../endpoint";

export const feedbackEndpoints: Endpoint[] = [
  defineEndpoint({
    method: "POST",
    path: "/feedback",
    summary: "Store a user's vote, before or after its trace",
    body: feedbackSchema,
    response: z.object({ traceId: z.string() }),
    run: ({ body }) => submitFeedback(body),
  }),
];
