import { selectGroupReplayIds, selectGroupReplayRows } from "@/db/replays";
import { areModelsRunning } from "@/lib/diagnosis/model/models-state";
import { authorizeAction } from "@/lib/features/auth/authorize";
import type { FixListScope } from "@/lib/features/fixes/list-fixes";
import { hasPermission } from "@/lib/shared/caller";
import { buildGroupReplayView } from "./build-group-view";
import { assertStartable } from "./build-preview";
import type { GroupReplayRequest } from "./requests";
import type { GroupReplay, ReplayPreview } from "./responses";

const MAX_LISTED_REPLAYS = 5;

/** Sends nothing to the LLM. */
export async function previewGroupReplay(
  fix: string,
  scope: FixListScope,
  request: GroupReplayRequest,
): Promise<ReplayPreview | null> {
  const { reports, models } = await authorizeAction("read", scope.project);
  return (await reports.planGroupReplay({ ...scope, fix }, request, areModelsRunning(models())))?.preview ?? null;
}

export async function startGroupReplay(
  fix: string,
  scope: FixListScope,
  request: GroupReplayRequest,
): Promise<GroupReplay | null> {
  const { reports, writer, models } = await authorizeAction("review", scope.project);
  const prepared = await reports.planGroupReplay({ ...scope, fix }, request, areModelsRunning(models()));
  if (!prepared) return null;
  assertStartable(prepared);
  await writer.storeReplays(prepared.rows);
  return buildGroupReplayView(prepared.rows);
}

export async function getGroupReplay(id: string): Promise<GroupReplay | null> {
  const { db, caller } = await authorizeAction("read");
  const rows = await selectGroupReplayRows(db, id);
  return rows[0] && hasPermission(caller, "read", rows[0].project) ? buildGroupReplayView(rows) : null;
}

/** Sends no further call, and keeps the results so far. */
export async function cancelGroupReplay(id: string): Promise<GroupReplay | null> {
  await authorizeAction("review");
  const replay = await getGroupReplay(id);
  if (!replay) return null;
  const { writer } = await authorizeAction("review", replay.project);
  await writer.endGroupReplay(id, { state: "cancelled", error: null });
  return await getGroupReplay(id);
}

/** The latest replays of a fix group, newest first. */
export async function listGroupReplays(fix: string, project: string): Promise<{ items: GroupReplay[] }> {
  const { db } = await authorizeAction("read", project);
  const replays = await Promise.all(
    (await selectGroupReplayIds(db, project, fix, MAX_LISTED_REPLAYS)).map(getGroupReplay),
  );
  return { items: replays.filter((replay) => replay !== null) };
}
