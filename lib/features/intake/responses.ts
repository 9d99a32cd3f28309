import * as z from "zod";

const loggedRequestSchema = z.object({ time: z.string(), transport: z.enum(["http", "grpc"]), path: z.string() });

export const recentIntakeSchema = z.object({
  accepted: loggedRequestSchema
    .extend({ project: z.string(), spans: z.number() })
    .meta({ id: "AcceptedRequest" })
    .nullable()
    .describe("The last request with spans"),
  rejected: loggedRequestSchema
    .extend({
      status: z.number().describe("The HTTP status. 200 is a partial success"),
      reason: z.string(),
      count: z.number().describe("The number of identical rejections. `time` is that of the latest"),
    })
    .meta({ id: "RejectedRequest" })
    .array()
    .describe("Newest first, over all projects"),
  otlpUrl: z.string(),
  grpcUrl: z.string(),
});
