import type { Embedding } from "@/lib/shared/stats/embedding";
import type { Cause, Finding } from "./diagnosis";

/** What a follow-up question refers to. */
export interface FollowUpContext {
  /** The subject of the conversation, if a short phrase names it. */
  phrase?: string;
  /** The user's earlier questions that it depends on, oldest first. */
  questions: string[];
}

/** What would fix an answer. Answers whose fixes have one id are a group. */
export interface Fix {
  id: string;
  kind: FixKind;
  /** What the group is about: a document, a rule, a route, or the answer's own question. */
  subject: string;
  /** Where the fix applies, such as a prompt version. */
  scope?: string;
  /** Set if `subject` is a follow-up question that is too vague to be understood alone. */
  context?: FollowUpContext;
  /** Which part of the group this answer is in: a document or a route. */
  part?: string;
  /** The key of the chunk at fault, or of the one that was needed. */
  chunk?: string;
  /** The topic's key, and the question's rarest terms and embedding. */
  topic?: string;
  terms?: string[];
  embedding?: Embedding;
  /** The group had an owner, a ticket or a fixed mark before the answer joined it, so the answer is not pinned to it. */
  isMovable?: boolean;
}

export const FIX_KINDS = [
  "document",
  "old_editions",
  "variant",
  "topic",
  "passage",
  "vanished",
  "lost",
  "claims",
  "misquotes",
  "ungrounded",
  "refusals",
  "citations",
  "rule",
  "route",
  "complaints",
  "rewrite",
  "cut_off",
  "empty_reply",
  "step_limit",
  "step",
] as const;
export type FixKind = (typeof FIX_KINDS)[number];

/** A diagnoser's verdict on the passages that a search proposed for an answer's question. */
export interface PassageConfirmation {
  /** The hashes of the question, and of the diagnoser and the passages that it read. */
  questionHash: string;
  inputHash: string;
  /** The key of the passage that answers the question, or null if none does. */
  key: string | null;
  /** Whether the diagnoser also read the answer's own chunks, and found that none answers the question. */
  areChunksIrrelevant: boolean;
}

/** What was found about an answer in external data: other traces, uploaded documents and reviewers' marks. */
export interface Lookup {
  /** The hash of the look-up's input, from `hashLookupInput`. */
  of: string;
  /** In milliseconds. */
  at: number;
  finding: Finding | null;
  /** The key of the chunk from outside the answer that the finding quotes. */
  quoted?: string;
  confirmation?: PassageConfirmation;
  /** The fix for each likely working cause of the answer. */
  fixes: Partial<Record<Cause, Fix>>;
}
