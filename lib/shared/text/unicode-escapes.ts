/** A JSON escape of one UTF-16 unit. Python's encoder writes all but ASCII this way by default. */
export const UNICODE_ESCAPE = /\\u[\da-fA-F]{4}/g;

export function decodeUnicodeEscapes(text: string): string {
  return text.replace(UNICODE_ESCAPE, (escape) => JSON.parse(`"${escape}"`) as string);
}
