import { McpServer, type ToolAnnotations } from "@modelcontextprotocol/server";
import { serveStdio } from "@modelcontextprotocol/server/stdio";
import { z } from "zod";
import { CAUSES } from "@/lib/diagnosis/diagnosis";
import { groupReplayRequestSchema } from "@/lib/features/replays/requests";
import { METADATA_PREFIX } from "@/lib/pipeline/views/filter";
import { version } from "@/package.json";
import { assertKnownNames } from "./agents/assert-known-names";
import { explainAnswer } from "./agents/explain-answer";
import {
  runCompareReleases,
  runListFixes,
  runListProjects,
  runListReleases,
  runSearchAnswers,
} from "./agents/query-tools";
import { runGetReplay, runReplayTool } from "./agents/replay-tools";
import { UNTRUSTED_NOTICE } from "./agents/untrusted";
import { createApiClient, type ApiClient } from "./client";

const INSTRUCTIONS = `ragcause diagnoses why a RAG answer was bad. To investigate a complaint, call explain_answer with its trace id, or find the answer with search_answers. list_fixes ranks the changes to make. A "suspected" cause is a prediction, so check its evidence or test it with replay. Use replay to test a prompt change before you make it. ${UNTRUSTED_NOTICE}`;

const optionalText = z.string().optional();
const project = z.string().describe("Project name, from list_projects");
const limit = z.number().int().min(1).max(50).default(10);

const attributeFilters = {
  userId: optionalText,
  sessionId: optionalText,
  metadata: z.record(z.string(), z.string()).optional().describe("The exact value of each metadata key"),
};

/** Replaces the object `metadata` with the API's `metadata.KEY` parameters. */
function flattenMetadata<Input extends { metadata?: Record<string, string> }>({
  metadata = {},
  ...query
}: Input): Omit<Input, "metadata"> {
  return {
    ...query,
    ...Object.fromEntries(Object.entries(metadata).map(([key, value]) => [METADATA_PREFIX + key, value])),
  };
}

function createMcpServer(client: ApiClient): McpServer {
  const mcpServer = new McpServer({ name: "ragcause", version }, { instructions: INSTRUCTIONS });
  function registerTool<Shape extends z.ZodRawShape>(
    name: string,
    description: string,
    shape: Shape,
    run: (client: ApiClient, input: z.output<z.ZodObject<Shape>>) => Promise<object>,
    annotations: ToolAnnotations = { readOnlyHint: true, openWorldHint: false },
  ): void {
    // Strict, or a misspelt filter would be silently ignored.
    const inputSchema: z.ZodType = z.strictObject(shape);
    mcpServer.registerTool(name, { description, inputSchema, annotations }, async (input) => {
      await assertKnownNames(client, input as Record<string, unknown>);
      const reply = await run(client, input as z.output<z.ZodObject<Shape>>);
      return { content: [{ type: "text", text: JSON.stringify({ notice: UNTRUSTED_NOTICE, ...reply }) }] };
    });
  }

  registerTool(
    "explain_answer",
    "Explain why one answer was bad: its cause, evidence and fix. Requires traceId or id.",
    {
      traceId: optionalText.describe("Trace id as hex or base64, or a traceparent"),
      id: optionalText.describe("Answer id or URL"),
    },
    (_, { traceId, id }) => explainAnswer(client, id || traceId || ""),
  );
  registerTool(
    "search_answers",
    "Search answers, newest first. Searches all projects unless project is set.",
    {
      q: optionalText.describe("Full-text query over questions and answers"),
      project: project.optional(),
      release: optionalText,
      environment: optionalText,
      cause: z.enum(CAUSES).optional(),
      rating: z.enum(["up", "down"]).optional(),
      flagged: z.boolean().optional().describe("Whether the answer has negative feedback or a diagnosed failure"),
      fix: optionalText.describe("Fix group id, from list_fixes"),
      from: z.iso.date().optional().describe("Start date in UTC, inclusive"),
      cursor: optionalText.describe("nextCursor from a previous response"),
      limit,
      ...attributeFilters,
    },
    (_, input) => runSearchAnswers(client, flattenMetadata(input)),
  );
  registerTool(
    "list_fixes",
    "List groups of failures that share one fix, ranked by impact. Use search_answers to list a group's answers.",
    {
      project,
      release: optionalText,
      environment: optionalText,
      state: z.enum(["open", "fixed"]).default("open"),
      offset: z.number().int().min(0).optional(),
      limit,
      ...attributeFilters,
    },
    (_, input) => runListFixes(client, flattenMetadata(input)),
  );
  registerTool(
    "compare_releases",
    "Compare two releases: the change in each cause's failure rate, whether it is statistically significant, and what differs between them.",
    {
      baseline: z.string(),
      candidate: z.string(),
      project: project.optional(),
      environment: optionalText,
      route: optionalText,
      ...attributeFilters,
    },
    (_, input) => runCompareReleases(client, flattenMetadata(input)),
  );
  registerTool(
    "list_releases",
    "List a project's latest releases, oldest first, with answer counts by cause.",
    { project, environment: optionalText, ...attributeFilters },
    (_, input) => runListReleases(client, flattenMetadata(input)),
  );
  registerTool("list_projects", "List projects with their answer counts.", {}, runListProjects);
  registerTool(
    "replay",
    "Test a change by sending recorded model calls again, beside an unchanged control. With no change, tests the diagnosed cause. Requires id, or fix and project. It spends the project's LLM budget, unless dryRun is set.",
    {
      id: optionalText.describe("Trace id, answer id or answer URL, to replay one answer"),
      fix: optionalText.describe("Fix group id, to replay its failures and a sample of good answers"),
      project: project.optional(),
      dryRun: z.boolean().optional().describe("Return the cost, the warnings, the system prompt and the chunk ids"),
      ...groupReplayRequestSchema.shape,
    },
    runReplayTool,
    { readOnlyHint: false, destructiveHint: false, openWorldHint: true },
  );
  registerTool(
    "get_replay",
    "Get the result of a replay that was still running.",
    {
      id: z
        .string()
        .regex(/^[\da-f-]+$/)
        .describe("Replay id"),
    },
    runGetReplay,
  );
  return mcpServer;
}

export function runMcpCommand({ url }: { url: string }): void {
  const client = createApiClient(url);
  serveStdio(() => createMcpServer(client));
}
