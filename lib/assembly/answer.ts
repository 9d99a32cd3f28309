import type { Attributes } from "@/lib/ingest/otlp/span";

export const STAGE_KINDS = ["route", "rewrite", "retrieve", "grade", "rerank", "tool", "generate", "reflect"] as const;
export type StageKind = (typeof STAGE_KINDS)[number];

export interface ChatMessage {
  role: "system" | "user" | "assistant" | "tool";
  text: string;
}

/** A passage as a span lists it. */
export interface Passage {
  /** The pipeline's id, or else a short hash of the text. Two passages of one document may share it. */
  id: string;
  /** Empty when the trace holds only the id. */
  text: string;
  score: number | null;
  metadata: Attributes;
}

export interface Chunk extends Passage {
  /** Rank from 1 in the retriever's list; null when only a later stage lists it. */
  retrieved: number | null;
  /** Rank from 1 after the last rerank; null when nothing reranked it. */
  reranked: number | null;
  /** The label from the pipeline's grader, such as "correct" or "irrelevant". */
  grade: string | null;
  /** Whether the answering call's input contains its text; null if that input was not recorded. */
  inPrompt: boolean | null;
}

export interface DroppedChunk extends Chunk {
  droppedBy: "grade" | "rerank" | "retry";
}

export const GAP_KINDS = [
  "attributes_dropped",
  "text_cut",
  "chunk_text_missing",
  "documents_unreadable",
  "content_missing",
  "content_external",
] as const;

/**
 * Evidence that is missing from the trace. An answer with a gap gets no unsupported claim and no missing-context cause.
 */
export interface EvidenceGap {
  kind: (typeof GAP_KINDS)[number];
  spanId: string;
}

export interface Stage {
  spanId: string;
  kind: StageKind;
  durationMs: number;
  /** Null unless the span is a model call. */
  tokens: { input: number; output: number } | null;
}

/** A model call, or another step that records a cost. */
export interface ModelUsage {
  model: string | null;
  /** `input` includes `cached`. */
  tokens: { input: number; output: number; cached: number } | null;
  /** In US dollars, if the span records it. */
  cost: number | null;
}

/** A check that the pipeline ran on itself, or a judge's score. Never a user's vote. */
export interface AnswerSignal {
  name: string;
  value: string | number | boolean;
  /** Null if the value cannot be interpreted as a pass or a failure. */
  passed: boolean | null;
  /** `grade` for a check of the chunks, `reflect` for one of the answer, and null for a score posted from outside. */
  stage: StageKind | null;
  spanId: string | null;
}

export interface ToolResult {
  name: string;
  input: string;
  text: string;
}

/** A failed span with no failed descendant. */
export interface StepError {
  spanId: string;
  name: string;
  message: string;
  /** The kind of step whose result the pipeline lacked. `other` means an unknown one of these, and null means none. */
  blocked: "search" | "tool" | "model" | "other" | null;
  /** True if the client cancelled the request, which is not a pipeline failure. */
  cancelled: boolean;
}

/** Why an answer failed its golden case. `kind` is a finding kind. */
export interface CaseFailure {
  kind: string;
  message: string;
}

/** Which spans of its trace an answer consists of. */
export interface AnswerLocation {
  /** The span by which a stored answer is recognized after more spans have arrived: its first search or its call. */
  anchorSpanId: string;
  spanIds: string[];
  /** The ancestor spans that other answers may share, such as a session's root. They may not have arrived yet. */
  sharedSpanIds: string[];
  /** The projects that sent its spans. */
  projects: string[];
}

/** Identifies the steps of one of a trace's several answers, so that it can be assembled without the others. */
export interface PartReference {
  stepIds: string[];
  projects: string[];
  isComplete: boolean;
  /** The hash of the assembled answer, without its id. */
  answerHash: string;
}

export interface LocatedAnswer {
  answer: Answer;
  location: AnswerLocation;
  /** Undefined if the trace has only one part. */
  part?: PartReference;
}

/** `declared`: the trace states the value in a field that is meant for it. `inferred`: a heuristic chose or extracted it. */
export type Provenance = "declared" | "inferred";

/** One question and the pipeline's response to it: a pure function of the set of a trace's spans. */
export interface Answer {
  /** The trace id, a dash and six hex digits. A stored answer keeps its first id, so find it with `loadAnswer`. */
  id: string;
  traceId: string;
  project: string;
  /** Microseconds since the epoch. */
  startedAt: number;
  durationMs: number;
  /** False until the trace's root span, or in a session the turn's outermost span, has arrived. */
  complete: boolean;

  question: string | null;
  /** Null when it was not recorded, and empty when the model wrote nothing. */
  answer: string | null;
  /** The model's raw output, if the application transformed it into a different `answer`. */
  reply: string | null;
  /** Earlier turns, oldest first. */
  history: ChatMessage[];
  /** What was searched for, when that differs from the question. */
  query: string | null;

  /**
   * `recorded`: a span lists the retrieved chunks, possibly none. `skipped`: a router or an agent chose not to
   * retrieve. `unrecorded`: the trace has no record of either.
   */
  retrieval: "recorded" | "skipped" | "unrecorded";
  /** In final order, after any rerank. */
  chunks: Chunk[];
  dropped: DroppedChunk[];
  /** What this turn's tools returned, other than chunks. */
  toolResults: ToolResult[];

  /** The answering call's input as rendered, chunks included. Empty when it was not recorded. */
  prompt: ChatMessage[];
  /** The prompt's system messages with the chunk texts removed. They contain the pipeline's rules. */
  instructions: string | null;
  /** The team’s own rules that cover this answer. They come from the project’s settings, and not from its spans. */
  teamRules?: string[];
  route: string | null;
  promptVersion: string | null;
  model: string | null;
  release: string | null;
  environment: string | null;
  sessionId: string | null;
  userId: string | null;
  tokens: { input: number; output: number } | null;
  usage: ModelUsage[];
  /**
   * Why the answering call stopped, in lower case. Providers' own values map to `length`, `content_filter`,
   * `interrupted` and `error`, and a last call for a tool is `tool_calls`.
   */
  finishReason: string | null;

  /** For each field that a heuristic can fill. An empty field is `declared`, unless its being empty is inferred. */
  provenance: Record<"question" | "answer" | "chunks" | "route", Provenance>;

  /** May be set even if `answer` is not null. */
  error: StepError | null;
  gaps: EvidenceGap[];
  /** The spans that are pipeline stages, by start time. */
  stages: Stage[];
  /** Oldest first. Checks of a draft that was later regenerated are omitted. */
  signals: AnswerSignal[];
  /** The expected result, from a golden case or an imported row. */
  expected: {
    reference: string | null;
    chunks: Passage[];
    route: string | null;
    refusal?: true;
    failure?: CaseFailure;
  };
  /** The application's free-form labels. Shown, and never read by the diagnosis. */
  metadata: Attributes;
}
