import { truncateLine } from "@/lib/shared/text/clean-text";
import type { OtlpBatch } from "./batch";
import { ResourceMessage } from "./messages";
import type { Attributes } from "./span";

/**
 * The resource attribute that the server sets for an API key limited to one project. Such spans are never merged with
 * another project's.
 */
export const PINNED_PROJECT_KEY = "ragcause.project";

/** The project that the sender's API key is limited to, or an empty string. */
export function getPinnedProject(resource: Attributes): string {
  return PINNED_PROJECT_KEY in resource ? getResourceProject(resource) : "";
}

/** Whether spans and log records of resources `a` and `b` may be part of the same answer. */
export function canMergeResources(a: Attributes, b: Attributes): boolean {
  return !(PINNED_PROJECT_KEY in a || PINNED_PROJECT_KEY in b) || getResourceProject(a) === getResourceProject(b);
}

/**
 * Appends `PINNED_PROJECT_KEY` to each resource. Concatenated protobuf messages are merged, and the last attribute with
 * a key takes precedence.
 */
export function pinBatchToProject(batch: OtlpBatch, project: string): OtlpBatch {
  const encodedAttribute = ResourceMessage.encode({
    attributes: [{ key: PINNED_PROJECT_KEY, value: { stringValue: project } }],
  }).finish();
  // Throws for a truncated resource, whose last field would otherwise consume the appended bytes.
  for (const { resource } of batch.groups) ResourceMessage.decode(resource);
  return {
    ...batch,
    groups: batch.groups.map((group) => ({ ...group, resource: Buffer.concat([group.resource, encodedAttribute]) })),
  };
}

/** The application that a resource belongs to. Phoenix's client leaves `service.name` at the SDK's default. */
export function getResourceProject(resource: Attributes): string {
  if (typeof resource[PINNED_PROJECT_KEY] === "string")
    return truncateLine(resource[PINNED_PROJECT_KEY], 200) || "default";
  const names = [resource["service.name"], resource["openinference.project.name"]].filter(
    (name) => typeof name === "string",
  );
  return truncateLine(names.find((name) => name.trim() && !name.startsWith("unknown_service")) ?? "default", 200);
}
