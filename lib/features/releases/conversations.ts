import type { ConversationTurn } from "@/db/release-samples";
import type { Cause } from "@/lib/diagnosis/diagnosis";
import { computeDesignEffect, type Cluster } from "@/lib/shared/stats/design-effect";
import { sumBy } from "@/lib/shared/stats/summaries";
import { getMeasuredCause } from "./rates";

/** An application that gives all its traffic one session id would otherwise seem to have had one conversation. */
const MAX_CONVERSATION_TURNS = 50;

export type VarianceInflation = (subject: Cause | "thumbs_down", checker: string) => number;

function groupIntoConversations(turns: ConversationTurn[]): ConversationTurn[][] {
  const conversations: ConversationTurn[][] = [];
  const latestBySession = new Map<string | null, ConversationTurn[]>();
  for (const turn of turns) {
    const current = latestBySession.get(turn.sessionId);
    if (current && turn.sessionId !== null && current.length < MAX_CONVERSATION_TURNS) current.push(turn);
    else latestBySession.set(turn.sessionId, conversations[conversations.push([turn]) - 1]!);
  }
  return conversations;
}

/**
 * Estimates the design effect of each cause. `turns` must be consecutive answers, so that their conversations are
 * complete.
 */
export function estimateVarianceInflation(turns: ConversationTurn[]): VarianceInflation {
  if (turns.every(({ sessionId }) => sessionId === null)) return () => 1;
  const releases = [...Map.groupBy(turns, ({ release }) => release).values()].map(groupIntoConversations);
  const estimateDesignEffect: VarianceInflation = (subject, checker) => {
    const isHit = (turn: ConversationTurn): boolean =>
      subject === "thumbs_down"
        ? turn.rating === "down"
        : (getMeasuredCause(checker, turn) ?? turn.wordCause) === subject;
    const toCluster = (turns: ConversationTurn[]): Cluster => ({
      size: turns.length,
      hits: sumBy(turns, (turn) => Number(isHit(turn))),
    });
    return computeDesignEffect(releases.map((conversations) => conversations.map(toCluster)));
  };
  const cache: Record<string, Record<string, number>> = {};
  return (subject, checker) => ((cache[subject] ??= {})[checker] ??= estimateDesignEffect(subject, checker));
}
