import { MODEL_CAUSES, SPAN_LABELS } from "@/lib/diagnosis/diagnoser";
import type { EncodedToken } from "@/lib/diagnosis/model/encode-window";
import type { Range } from "@/lib/shared/text/range";
import type { TrainingRow } from "./training-row";

export type RowLabels = Omit<TrainingRow, "input">;

const UNKNOWN = -1;

function encodeFlag(value: boolean | undefined): number {
  return value === undefined ? UNKNOWN : Number(value);
}

/** Returns a bit for each of `allowed`, at its index in `all`. Zero means that the label is unknown. */
function encodeSet<Item>(all: readonly Item[], allowed: Item[] = []): number {
  return allowed.reduce((mask, item) => mask | (1 << all.indexOf(item)), 0);
}

function findRange<Item extends Range>(ranges: Item[] | undefined, { end }: EncodedToken): Item | undefined {
  return ranges?.findLast((range) => range.start < end && end <= range.end);
}

/** The columns with a value for each token, as `training/dataset.py` reads them. */
export function encodeTokenColumns(token: EncodedToken, labels: RowLabels): Record<string, number> {
  const { role } = token;
  const span = role === "answer" ? findRange(labels.spans, token) : undefined;
  const rules = role === "prompt" || role === "question" ? labels.rules?.[role] : undefined;
  const rule = findRange(rules, token);
  const violations = role === "answer" ? labels.violations : undefined;
  const source = labels.sources?.[token.source];
  return {
    ids: token.id,
    types: token.type,
    sources: token.source,
    span_labels: encodeSet(SPAN_LABELS, span?.labels),
    evidence: (span?.evidence ?? []).reduce((mask, index) => mask | (1 << index), 0),
    is_rule: encodeFlag(rules && rule !== undefined),
    is_violation: encodeFlag(
      violations ? findRange(violations, token) !== undefined : rules && rule?.isViolated === true,
    ),
    is_relevant: encodeFlag(source?.isRelevant),
    is_at_fault: encodeFlag(source?.isAtFault),
  };
}

/** The columns with a value for each row. */
export function encodeRowColumns(tokens: EncodedToken[], labels: RowLabels): Record<string, number> {
  return {
    lengths: tokens.length,
    causes: encodeSet(MODEL_CAUSES, labels.causes),
    has_bad_claim: encodeFlag(labels.hasBadClaim),
    is_sufficient: encodeFlag(labels.isSufficient),
  };
}
