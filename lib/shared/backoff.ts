export interface Backoff {
  firstMs: number;
  maxMs: number;
}

/** The delay before a retry. It doubles with each earlier failure. */
export function computeBackoffMs({ firstMs, maxMs }: Backoff, earlierFailureCount: number): number {
  return Math.min(firstMs * 2 ** earlierFailureCount, maxMs);
}
