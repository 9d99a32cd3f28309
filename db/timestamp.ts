let lastTimestamp = 0;

/** Returns the time in microseconds, strictly increasing between calls. */
export function getMonotonicTimestamp(): number {
  return (lastTimestamp = Math.max(lastTimestamp + 1, Date.now() * 1000));
}
