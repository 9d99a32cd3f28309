import { diffArrays } from "diff";

export interface DiffSegment {
  text: string;
  differs: boolean;
}

// A number is one token, so that 28,900 and 31,900 differ as a whole.
const TOKEN = /[$£€]?\d+(?:[.,:-]\d+)*%?|[\p{L}\p{M}][\p{L}\p{M}\d]{0,30}|\s+|[^]/gu;
const MAX_TEXT_LENGTH = 20_000;

/**
 * Splits `a` and `b` into segments and marks those that only one has. If the texts are dissimilar, only numbers and
 * names are marked.
 */
export function markDifferences(a: string, b: string): [DiffSegment[], DiffSegment[]] {
  const [left = [], right = []] = [a, b].map(
    (text): string[] => text.slice(0, MAX_TEXT_LENGTH).toWellFormed().match(TOKEN) ?? [],
  );
  const changes = diffArrays(left, right, { maxEditLength: 1000 }) ?? [];
  const commonText = changes
    .flatMap(({ added, removed, value }) => (added || removed ? [] : value))
    .join("")
    .replace(/\s/g, "");
  if (commonText.length < Math.min(a.length, b.length, MAX_TEXT_LENGTH) * 0.35) {
    const markSpecificTokens = (tokens: string[], otherTokens: Set<string>): DiffSegment[] =>
      mergeSegments(
        tokens.map((text, i) => ({ text, differs: !otherTokens.has(text) && isNumberOrName(text, tokens[i - 2]) })),
      );
    return [markSpecificTokens(left, new Set(right)), markSpecificTokens(right, new Set(left))];
  }
  const buildSideSegments = (excludedChange: "added" | "removed"): DiffSegment[] =>
    mergeSegments(
      changes.flatMap((change) =>
        change[excludedChange] ? [] : change.value.map((text) => ({ text, differs: change.added || change.removed })),
      ),
    );
  return [buildSideSegments("added"), buildSideSegments("removed")];
}

function isNumberOrName(token: string, wordBefore = "."): boolean {
  return /\d/.test(token) || (/^\p{Lu}/u.test(token) && /[\p{L},]/u.test(wordBefore));
}

/**
 * Merges adjacent segments with the same `differs`. Whitespace is marked only between marked words, so that a changed
 * phrase is one segment.
 */
function mergeSegments(segments: DiffSegment[]): DiffSegment[] {
  const runs: DiffSegment[] = [];
  for (const [i, segment] of segments.entries()) {
    const last = runs.at(-1);
    const differs = segment.text.trim() ? segment.differs : Boolean(last?.differs && segments[i + 1]?.differs);
    if (last?.differs === differs) last.text += segment.text;
    else runs.push({ text: segment.text, differs });
  }
  return runs;
}
