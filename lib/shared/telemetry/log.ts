type LogFields = Record<string, string | number | null | undefined>;

/** Writes one JSON line to standard error. `fields` must contain only names, ids and counts, never user text. */
export function logEvent(level: "info" | "warn" | "error", event: string, fields: LogFields = {}): void {
  console.error(JSON.stringify({ time: new Date().toISOString(), level, event, ...fields }));
}

/** Logs only the error's name, code and stack frames, because its message can contain user text. */
export function logError(event: string, thrown: unknown, fields: LogFields = {}): void {
  const { cause = thrown } = Object(thrown) as Error;
  const { name, code, message = "", stack = "" } = Object(cause) as Partial<NodeJS.ErrnoException>;
  const frames = stack.slice(stack.indexOf(message) + message.length).match(/(?<=^\s+at ).+/gm);
  logEvent("error", event, { ...fields, error: name, code, at: frames?.slice(0, 5).join(" < ") });
}
