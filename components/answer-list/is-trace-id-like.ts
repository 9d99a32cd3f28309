/** Also true for a traceparent, an answer URL and an id in UUID format. The server resolves the actual id. */
export function isTraceIdLike(text: string): boolean {
  return /[\da-f]{32}/i.test(text.replaceAll("-", ""));
}
