import { serializeSpanContent } from "@/lib/ingest/otlp/fragment";
import { PINNED_PROJECT_KEY, getResourceProject } from "@/lib/ingest/otlp/resource-project";
import type { Span } from "@/lib/ingest/otlp/span";

export interface SpanNode {
  span: Span;
  project: string;
  parent: SpanNode | null;
  depth: number;
  /** The node's index in depth-first order, and that of its last descendant. */
  index: number;
  lastIndex: number;
}

export function isAncestorOrSelf(outer: SpanNode, inner: SpanNode): boolean {
  return outer.index <= inner.index && inner.index <= outer.lastIndex;
}

export function compareValues<T extends bigint | number | string>(a: T, b: T): number {
  return a < b ? -1 : a > b ? 1 : 0;
}

/** Selects the version of a span with more content, regardless of arrival order. */
function selectMoreCompleteSpan(a: Span, b: Span): Span {
  const [first, second] = [serializeSpanContent(a), serializeSpanContent(b)];
  return (compareValues(first.length, second.length) || compareValues(first, second) || compareValues(a.end, b.end)) >=
    0
    ? a
    : b;
}

/**
 * A trace's distinct spans in depth-first order, regardless of arrival order. A span with a missing parent is a root,
 * and so is the earliest span of a cycle. `getRank` orders spans with equal times.
 */
export function buildSpanTree(spans: Span[], getRank: (span: Span) => number = () => 0): SpanNode[] {
  const nodesByProject = new Map<string, Map<string, SpanNode>>();
  const projects = new Map<Span["resource"], string>();
  const nodes: SpanNode[] = [];
  for (const span of spans) {
    const project = projects.getOrInsertComputed(span.resource, getResourceProject);
    const nodesById = nodesByProject.getOrInsertComputed(project, () => new Map());
    const existingNode = nodesById.get(span.spanId);
    if (existingNode) existingNode.span = selectMoreCompleteSpan(existingNode.span, span);
    else {
      const node = { span, project, parent: null, depth: 0, index: -1, lastIndex: -1 };
      nodesById.set(span.spanId, node);
      nodes.push(node);
    }
  }
  nodes.sort(
    (a, b) =>
      compareValues(a.span.start, b.span.start) ||
      compareValues(a.span.end, b.span.end) ||
      getRank(a.span) - getRank(b.span) ||
      compareValues(a.span.spanId + a.project, b.span.spanId + b.project),
  );

  const isUnpinned = ({ span }: SpanNode): boolean => !(PINNED_PROJECT_KEY in span.resource);
  // A parent in another project.
  const unpinnedNodes = nodesByProject.size > 1 ? nodes.filter(isUnpinned) : [];
  const unpinnedNodesById = new Map(unpinnedNodes.map((node) => [node.span.spanId, node]));
  const children = new Map<SpanNode | undefined, SpanNode[]>();
  for (const node of nodes) {
    const { parentId } = node.span;
    const parent =
      parentId === null
        ? undefined
        : (nodesByProject.get(node.project)!.get(parentId) ??
          (isUnpinned(node) ? unpinnedNodesById.get(parentId) : undefined));
    children.getOrInsert(parent, []).push(node);
  }

  const ordered: SpanNode[] = [];
  for (const root of [...(children.get(undefined) ?? []), ...nodes]) {
    // A stack rather than recursion, because a chain of spans can be thousands deep.
    const stack = root.index < 0 ? [root] : [];
    for (let node = stack.pop(); node; node = stack.pop()) {
      node.index = node.lastIndex = ordered.push(node) - 1;
      for (const child of (children.get(node) ?? []).toReversed()) {
        if (child.index >= 0) continue;
        child.parent = node;
        child.depth = node.depth + 1;
        stack.push(child);
      }
    }
  }
  for (const { parent, lastIndex } of ordered.toReversed()) {
    if (parent) parent.lastIndex = Math.max(parent.lastIndex, lastIndex);
  }
  return ordered;
}
