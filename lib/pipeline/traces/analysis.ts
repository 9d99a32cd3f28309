import type { AnswerRow } from "@/db/answers";
import type { Passage } from "@/lib/assembly/answer";
import type { PackedResource } from "@/lib/ingest/otlp/pack-batch";
import type { WithPinnedProject } from "@/lib/ingest/scores/score";
import type { Vote } from "@/lib/ingest/scores/votes";
import type { IdentityCandidate } from "./answer-identity";
import type { TraceCalls } from "./duplicate-calls";

/** Increment this when assembly or diagnosis changes: the next start then analyses every stored trace again. */
export const ANALYSIS_VERSION = 6;

export const MAX_ROW_QUESTION_LENGTH = 240;

/** The part of an answer's row that follows from its spans alone. */
export type MeasuredRow = Pick<
  AnswerRow,
  | "traceId"
  | "id"
  | "at"
  | "revision"
  | "version"
  | "question"
  | "sessionId"
  | "userId"
  | "hasGroundTruth"
  | "isSecondary"
  | "voteScope"
  | "diagnosis"
  | "project"
  | "environment"
  | "release"
  | "route"
  | "promptVersion"
  | "model"
  | "durationUs"
  | "usage"
  | "inputDigest"
  | "source"
>;

export interface AnalysedAnswer extends IdentityCandidate {
  row: MeasuredRow;
  words: string;
  uses: Buffer;
  passages: Map<string, Passage>;
}

/** What the analysis thread sends the writer about one trace. */
export interface AnalysisResult {
  traceId: string;
  revision: number;
  /** Null if the analysis failed. The stored answers are then left unchanged. */
  answers: AnalysedAnswer[] | null;
  /** The `inputDigest` of each stored answer that is unchanged, and is therefore not in `answers`. */
  unchangedDigests?: string[];
  /** The spans that belong to no unchanged answer. Undefined if that is all of them. */
  changedSpanIds?: string[];
  /** For imported rows of an export: the answers that they were exported from. */
  origins?: Pick<AnswerRow, "project" | "id">[];
  /** Null when the trace has no score. */
  votes: WithPinnedProject<Vote>[] | null;
  /** The scores in this trace that target other traces. */
  linked: PackedResource[];
  calls?: TraceCalls;
  /** The ids of the model responses that the spans of `changedSpanIds` record. */
  responseIds?: string[];
}
