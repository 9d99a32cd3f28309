import { fixScopeSchema } from "@/lib/features/fixes/list-fixes";
import { getReplay, listReplays, previewReplay, startReplay } from "@/lib/features/replays/replay-answer";
import {
  cancelGroupReplay,
  getGroupReplay,
  listGroupReplays,
  previewGroupReplay,
  startGroupReplay,
} from "@/lib/features/replays/replay-group";
import { groupReplayRequestSchema, replayRequestSchema } from "@/lib/features/replays/requests";
import { groupReplaySchema, replayPreviewSchema, replaySchema } from "@/lib/features/replays/responses";
import { createListSchema, defineEndpoint, type Endpoint, projectQuerySchema } from "../endpoint";

export const replayEndpoints: Endpoint[] = [
  defineEndpoint({
    method: "POST",
    path: "/answers/:id/replays",
    summary: "Replay an answer's model call with a change. An empty body tests its diagnosed cause",
    body: replayRequestSchema,
    response: replaySchema,
    run: ({ id, body }) => startReplay(id, body),
  }),
  defineEndpoint({
    method: "POST",
    path: "/answers/:id/replays/preview",
    summary: "Get a replay's change, warnings and cost without starting it",
    body: replayRequestSchema,
    response: replayPreviewSchema,
    run: ({ id, body }) => previewReplay(id, body),
  }),
  defineEndpoint({
    method: "GET",
    path: "/answers/:id/replays",
    summary: "List an answer's latest replays",
    response: createListSchema(replaySchema),
    run: ({ id }) => listReplays(id),
  }),
  defineEndpoint({
    method: "GET",
    path: "/replays/:id",
    summary: "Get a replay",
    response: replaySchema,
    run: ({ id }) => getReplay(id),
  }),
  defineEndpoint({
    method: "POST",
    path: "/fixes/:id/replays",
    summary: "Replay a change on a group's failures and on a sample of good answers",
    query: fixScopeSchema,
    body: groupReplayRequestSchema,
    response: groupReplaySchema,
    run: ({ id, query, body }) => startGroupReplay(id, query, body),
  }),
  defineEndpoint({
    method: "POST",
    path: "/fixes/:id/replays/preview",
    summary: "Get a group replay's change, warnings and cost without starting it",
    query: fixScopeSchema,
    body: groupReplayRequestSchema,
    response: replayPreviewSchema,
    run: ({ id, query, body }) => previewGroupReplay(id, query, body),
  }),
  defineEndpoint({
    method: "GET",
    path: "/fixes/:id/replays",
    summary: "List a group's latest replays",
    query: projectQuerySchema,
    response: createListSchema(groupReplaySchema),
    run: ({ id, query }) => listGroupReplays(id, query.project),
  }),
  defineEndpoint({
    method: "GET",
    path: "/group-replays/:id",
    summary: "Get a group replay",
    response: groupReplaySchema,
    run: ({ id }) => getGroupReplay(id),
  }),
  defineEndpoint({
    method: "POST",
    path: "/group-replays/:id/cancel",
    summary: "Cancel a group replay, and keep its results so far",
    response: groupReplaySchema,
    run: ({ id }) => cancelGroupReplay(id),
  }),
];
