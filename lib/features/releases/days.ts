export const DAY_MS = 86_400_000;

/** Formats `timeMs` as its UTC date, YYYY-MM-DD. */
export function toUtcDay(timeMs: number): string {
  return new Date(timeMs).toISOString().slice(0, 10);
}

export function getWeekStart(day: string): string {
  return toUtcDay(Date.parse(day) - ((new Date(day).getUTCDay() + 6) % 7) * DAY_MS);
}
