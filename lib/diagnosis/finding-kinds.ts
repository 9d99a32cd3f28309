/** The kinds of finding that establish each cause. They are public and stored, so none is ever renamed. */
const FINDING_KINDS_BY_CAUSE = {
  error: ["error", "error.cut_off", "error.empty_reply", "error.pipeline", "error.step_limit"],
  route: ["route.skipped_retrieval", "route.tool_skipped", "route.wrong"],
  mismatch: [
    "mismatch.conflicting_chunks",
    "mismatch.forbidden_fact",
    "mismatch.judge",
    "mismatch.marked_stale",
    "mismatch.marked_wrong",
    "mismatch.off_question",
    "mismatch.older_edition",
    "mismatch.since_changed",
    "mismatch.withdrawn",
    "mismatch.wrong_chunk",
    "mismatch.wrong_variant",
  ],
  missing_context: [
    "missing_context.cut",
    "missing_context.empty",
    "missing_context.failed_step",
    "missing_context.grade",
    "missing_context.guess",
    "missing_context.judge",
    "missing_context.no_document",
    "missing_context.not_retrieved",
    "missing_context.off_question",
    "missing_context.refusal",
    "missing_context.required_fact",
    "missing_context.rerank",
    "missing_context.retry",
    "missing_context.rewrite",
  ],
  unsupported: [
    "unsupported.citation",
    "unsupported.claim",
    "unsupported.forbidden_fact",
    "unsupported.judge",
    "unsupported.omitted_fact",
    "unsupported.refusal",
  ],
  instruction: [
    "instruction.citation",
    "instruction.forbidden_topic",
    "instruction.forbidden_word",
    "instruction.format",
    "instruction.judge",
    "instruction.language",
    "instruction.length",
    "instruction.no_refusal",
    "instruction.required_text",
    "instruction.rule",
  ],
  undetermined: [
    "undetermined.cancelled",
    "undetermined.gap",
    "undetermined.no_answer",
    "undetermined.unchecked",
    "undetermined.unrecorded_retrieval",
    "undetermined.waiting",
  ],
} as const;

/** The kinds of finding that establish no cause. */
const RISK_KINDS = [
  "cancelled",
  "conflicting_chunks",
  "context_bloat",
  "cut_off",
  "duplicate_chunks",
  "gold_missed",
  "golden_failed",
  "grader_dropped",
  "grader_passed",
  "injected_instruction",
  "lost_in_middle",
  "partial_answer",
  "recovered_error",
  "replaced_reply",
  "retrieval_thrash",
  "split_chunk",
  "tool_storm",
  "wrong_citation",
] as const;

type FindingCause = keyof typeof FINDING_KINDS_BY_CAUSE;
export type FindingKind = (typeof FINDING_KINDS_BY_CAUSE)[FindingCause][number] | (typeof RISK_KINDS)[number];

/** The part after the dot of the kinds of cause `C`. */
export type FindingSubkind<C extends FindingCause, Kind = FindingKind> = Kind extends `${C}.${infer Subkind}`
  ? Subkind
  : never;

/** Null for a risk. */
export const CAUSE_BY_FINDING_KIND = new Map<string, FindingCause | null>([
  ...Object.entries(FINDING_KINDS_BY_CAUSE).flatMap(([cause, kinds]) =>
    kinds.map((kind) => [kind, cause as FindingCause] as const),
  ),
  ...RISK_KINDS.map((kind) => [kind, null] as const),
]);

export function isFindingKind(kind: string): kind is FindingKind {
  return CAUSE_BY_FINDING_KIND.has(kind);
}
