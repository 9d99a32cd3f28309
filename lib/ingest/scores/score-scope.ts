import type { LocatedAnswer } from "@/lib/assembly/answer";
import { getPinnedProject, getResourceProject } from "@/lib/ingest/otlp/resource-project";
import type { Span } from "@/lib/ingest/otlp/span";

// A trace id is not secret, so any project's API key can send an answer with that id. Doing so must not expose the
// trace's votes or scores.

/** The data that distinguishes the votes on one answer from those on other answers in the same trace. */
export interface VoteScope {
  spanIds: string[];
  sharedSpanIds: string[];
  /** No answer of another project has any of `spanIds`. */
  isExclusive: boolean;
  /**
   * The interval in which it was its project's latest answer in the trace, in epoch milliseconds. Null is unbounded.
   */
  from: number | null;
  until: number | null;
}

/** The fields of an answer that determine which of its trace's votes and scores apply to it. */
export interface ScoreScope {
  project: string;
  /**
   * True if the answer was sent with a project-limited API key, in a trace where another project also has an answer.
   */
  isSecondary: boolean;
  /** Null for the only answer of a trace. */
  voteScope: VoteScope | null;
}

/** The subject of a vote or score. `pin` is the project that its sender's API key is limited to, or empty. */
export interface ScoreTarget {
  pin: string;
  spanId: string | null;
  at: number;
}

/**
 * Whether a vote or score applies to an answer. One with no span id, or a shared span's id, applies to the latest turn
 * that started before it.
 */
export function isScoreVisible(
  { project, isSecondary, voteScope: scope }: ScoreScope,
  { pin, spanId, at }: ScoreTarget,
): boolean {
  if (pin && pin !== project) return false;
  const isProjectTargeted = pin !== "" || !isSecondary;
  if (!scope) return isProjectTargeted;
  if (spanId && scope.spanIds.includes(spanId)) return isProjectTargeted || scope.isExclusive;
  if (spanId && !scope.sharedSpanIds.includes(spanId)) return false;
  return isProjectTargeted && at >= (scope.from ?? -Infinity) && at < (scope.until ?? Infinity);
}

/** Returns a function that lists the `scores` that apply to an answer, without testing those of other turns' spans. */
export function indexScores<T extends ScoreTarget>(scores: T[]): (answer: ScoreScope) => T[] {
  const bySpanId = Map.groupBy(scores, ({ spanId }) => spanId);
  return (answer) => {
    const scope = scores.length > 0 && answer.voteScope;
    const candidates = scope
      ? [null, ...scope.spanIds, ...scope.sharedSpanIds].flatMap((spanId) => bySpanId.get(spanId) ?? [])
      : scores;
    return candidates.filter((score) => isScoreVisible(answer, score));
  };
}

/**
 * The `projects` that a vote with no project must not apply to. In a trace with several projects, these are all that
 * sent their `spans` only with a project-limited API key, because arrival order does not identify the trace's owner.
 */
export function findSecondaryProjects(projects: string[], spans: Span[]): Set<string> {
  const secondaryProjects = new Set(projects);
  if (secondaryProjects.size < 2) return new Set();
  for (const { resource } of spans)
    if (!getPinnedProject(resource)) secondaryProjects.delete(getResourceProject(resource));
  return secondaryProjects;
}

/** The score scope of each of a trace's `answers`. */
export function buildScoreScopes(answers: LocatedAnswer[], spans: Span[]): ScoreScope[] {
  if (answers.length < 2)
    return answers.map(({ answer }) => ({ project: answer.project, isSecondary: false, voteScope: null }));
  const byProject = Map.groupBy(answers, ({ answer }) => answer.project);
  const secondaryProjects = findSecondaryProjects([...byProject.keys()], spans);
  const useCounts = new Map<string, number>();
  for (const id of answers.flatMap(({ location }) => location.spanIds)) useCounts.set(id, (useCounts.get(id) ?? 0) + 1);

  const scopes = new Map<LocatedAnswer, VoteScope>();
  for (const turns of byProject.values()) {
    turns.sort((a, b) => a.answer.startedAt - b.answer.startedAt);
    const starts = turns.map(({ answer }, index) => (index === 0 ? null : Math.floor(answer.startedAt / 1000)));
    for (const [index, turn] of turns.entries()) {
      const { spanIds, sharedSpanIds } = turn.location;
      const isExclusive = spanIds.every((id) => useCounts.get(id) === 1);
      scopes.set(turn, {
        spanIds,
        sharedSpanIds,
        isExclusive,
        from: starts[index] ?? null,
        until: starts[index + 1] ?? null,
      });
    }
  }
  return answers.map((located) => {
    const { project } = located.answer;
    return { project, isSecondary: secondaryProjects.has(project), voteScope: scopes.get(located)! };
  });
}
