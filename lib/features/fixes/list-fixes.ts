import * as z from "zod";
import { authorizeAction, authorizeAnswer } from "@/lib/features/auth/authorize";
import { addAttributeFilters, projectNameSchema } from "@/lib/pipeline/views/filter";
import { FIX_STATES, type FixState } from "./fix-groups";
import type { FixGroup } from "./responses";

const labelSchema = z.string().max(2000).optional();

const scopeFieldsSchema = z.object({ project: projectNameSchema, environment: labelSchema, release: labelSchema });
export const fixScopeSchema = addAttributeFilters(scopeFieldsSchema);
export type FixListScope = z.infer<typeof fixScopeSchema>;

export const fixListSchema = addAttributeFilters(
  scopeFieldsSchema.extend({
    /** `open` includes the reopened. */
    state: z.enum(FIX_STATES).optional(),
    offset: z.coerce.number().int().min(0).max(1e9).optional(),
    limit: z.coerce.number().int().min(1).max(200).optional(),
  }),
);

export async function listFixes({
  state,
  ...query
}: z.infer<typeof fixListSchema>): Promise<{ items: FixGroup[]; counts: Record<FixState, number> }> {
  const { reports } = await authorizeAction("read", query.project);
  return await reports.buildFixGroups({ ...query, states: state === "open" ? ["open", "reopened"] : state && [state] });
}

export async function getFix(id: string, scope: FixListScope): Promise<FixGroup | null> {
  const { reports } = await authorizeAction("read", scope.project);
  return (await reports.buildFixGroups({ ...scope, fix: id })).items[0] ?? null;
}

/** The id of the group that an answer is in. */
export async function getAnswerFixId(answerId: string): Promise<string | null> {
  return (await authorizeAnswer("read", answerId))?.row.fix ?? null;
}
