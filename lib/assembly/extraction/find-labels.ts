import { findFirstValue, parseNestedValue, toNonBlankString } from "@/lib/assembly/conventions/values";
import type { Attributes, AttributeValue } from "@/lib/ingest/otlp/span";
import { truncateLine } from "@/lib/shared/text/clean-text";
import { UNSET_LABEL } from "@/lib/shared/text/labels";
import { listAncestors, type Step } from "../tree/steps";

/** Applications choose their own attribute keys, so each label is matched by the key's suffix. */
const LABEL_PATTERNS = {
  route: /(?:^|\.)(?:route|intent)$/i,
  promptVersion: /(?:^|\.)prompt[._-]?(?:template[._-]?)?version$/i,
  release: /(?:^|\.)(?:release|(?:service|app)[._-]?version|revision_id)$/i,
  environment: /(?:^|\.)(?:environment(?:\.name)?|env)$/i,
  sessionId: /(?:^|\.)(?:session|conversation|thread_?)[._-]?id$/i,
  userId: /(?:^|\.)(?:(?:end)?user[._-]?id|(?:llm|request)\.user)$/i,
};
type LabelName = keyof typeof LABEL_PATTERNS;
/** Namespaces of infrastructure, whose sessions and routes are not the application's. */
const INFRASTRUCTURE_KEY =
  /^(?:http|url|next|express|os|process|host|k8s|thread|db|rpc|messaging|tls|ragcause\.expected)\.|(?:^|\.)mcp\./;
const MAX_LABEL_LENGTH = 200;

const matchLabel = (key: string): LabelName | "" =>
  (!INFRASTRUCTURE_KEY.test(key) &&
    (Object.keys(LABEL_PATTERNS) as LabelName[]).find((label) => LABEL_PATTERNS[label].test(key))) ||
  "";

// A plain map, emptied when full, because it is read for every attribute.
const labelCache = new Map<string, LabelName | "">();
const MAX_CACHED_KEYS = 5000;

export function parseLabelValue(value: AttributeValue | undefined): string | undefined {
  const text = toNonBlankString(parseNestedValue(value));
  return text === undefined || text === UNSET_LABEL ? undefined : truncateLine(text, MAX_LABEL_LENGTH);
}

/**
 * For each label, the precedence is: `anchor`, its ancestors from the nearest, any other step, and then the resource.
 */
export function findLabels(steps: Step[], anchor: Step): Partial<Record<LabelName, string>> {
  const { resource } = anchor.span;
  const nearestFirst = new Set([anchor, ...listAncestors(anchor).reverse(), ...steps]);
  const attributeSets: Attributes[] = [...nearestFirst].flatMap((step) => [step.span.attributes, step.labels ?? {}]);
  const labels: Partial<Record<LabelName, string>> = { release: parseLabelValue(resource["service.version"]) };
  for (const label of anchor.span.labelKeys ? (Object.keys(LABEL_PATTERNS) as LabelName[]) : []) {
    // A library puts its own prefix before the keys of its metadata.
    const isConfiguredKey = (key: string): boolean =>
      Boolean(anchor.span.labelKeys?.[label]?.some((name) => key === name || key.endsWith(`.${name}`)));
    const values = [...attributeSets, resource].map((attributes) =>
      findFirstValue(attributes, Object.keys(attributes).filter(isConfiguredKey), parseLabelValue),
    );
    labels[label] = values.find(Boolean) ?? labels[label];
  }
  if (labelCache.size > MAX_CACHED_KEYS) labelCache.clear();
  for (const attributes of [...attributeSets, resource]) {
    for (const key of Object.keys(attributes)) {
      const label = labelCache.get(key) ?? labelCache.getOrInsertComputed(key, matchLabel);
      if (!label || labels[label] !== undefined) continue;
      const text = parseLabelValue(attributes[key]);
      // A route that starts with a slash is an HTTP route, and not a router's decision.
      if (text && !(label === "route" && text.startsWith("/"))) labels[label] = text;
    }
  }
  return labels;
}
