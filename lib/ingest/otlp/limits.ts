/** Applies to each project in a trace. Without it, a trace whose context is never closed would grow without bound. */
export const MAX_SPANS_PER_TRACE = 20_000;
export const TOO_MANY_SPANS_MESSAGE = `a trace is limited to ${MAX_SPANS_PER_TRACE.toLocaleString("en-US")} spans, events or scores`;

/** Large enough for a base64-encoded photograph. */
export const MAX_ATTRIBUTE_BYTES = 32 * 2 ** 20;
export const ATTRIBUTE_TOO_LONG_MESSAGE = `an attribute is limited to ${MAX_ATTRIBUTE_BYTES / 2 ** 20} MiB`;
