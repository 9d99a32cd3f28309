import { hash } from "node:crypto";
import { and, between, eq, sql, type Column, type SQL } from "drizzle-orm";
import { isMetadataKey, METADATA_PREFIX, type AttributeFilter } from "@/lib/pipeline/views/filter";
import { answers } from "./schema";
import { castToBigint, matchesTokens, search, searchJoinCondition } from "./search";

/** The token in `search` of the answers whose metadata has `value` at `key`. */
export function buildMetadataToken(key: string, value: string): string {
  return `0qzm${hash("sha256", JSON.stringify([key, value])).slice(0, 20)}`;
}

export function listMetadataTokens(filter: AttributeFilter): string[] {
  return Object.keys(filter).flatMap((name) =>
    isMetadataKey(name) && filter[name] ? buildMetadataToken(name.slice(METADATA_PREFIX.length), filter[name]) : [],
  );
}

/** Extracts the results of `buildMetadataToken` from an answer's search text. */
export const findMetadataTokens = (text: string): string[] => text.match(/\b0qzm[\da-f]{20}\b/g) ?? [];

/** One token for each attribute of `filter`. Those of a user and a session only identify rollups. */
export function listAttributeTokens(filter: AttributeFilter): string[] {
  // No filterable metadata key is empty.
  const idTokens = (["userId", "sessionId"] as const).flatMap((name) =>
    filter[name] ? buildMetadataToken("", `${name}=${filter[name]}`) : [],
  );
  return [...idTokens, ...listMetadataTokens(filter)];
}

export function matchesUserAndSession({ userId, sessionId }: AttributeFilter): SQL | undefined {
  return and(userId ? eq(answers.userId, userId) : undefined, sessionId ? eq(answers.sessionId, sessionId) : undefined);
}

/** Inclusive bounds on `answers.at`. */
export interface TimeRange {
  firstAt: number;
  lastAt: number;
}

/**
 * SQL condition on `answers`. It may read every posting of a metadata value, or those in `timeRange`, so lists scan
 * `search` in batches instead.
 */
export function matchesAttributes(filter: AttributeFilter, timeRange?: TimeRange): SQL | undefined {
  const tokens = listMetadataTokens(filter);
  const idCondition = matchesUserAndSession(filter);
  const isInRange = (column: Column): SQL | undefined =>
    timeRange && between(column, castToBigint(timeRange.firstAt), castToBigint(timeRange.lastAt));
  if (tokens.length === 0) return and(idCondition, isInRange(answers.at));
  // A user or a session usually has far fewer answers than a metadata value, so each is looked up in `search`.
  return idCondition
    ? and(
        idCondition,
        isInRange(answers.at),
        sql`exists (select 1 from ${search} where ${and(matchesTokens(tokens), searchJoinCondition)})`,
      )
    : sql`${answers.at} in (select rowid from ${search} where ${and(matchesTokens(tokens), isInRange(search.rowid))})`;
}
