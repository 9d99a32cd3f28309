import { rules } from "@secretlint/secretlint-rule-preset-recommend";

/**
 * Matches in every token that a secretlint rule can report. Most have `-` or `_`, and then 20 characters that are not
 * lowercase words or a UUID. The other alternatives are the prefixes `SG.`, `hvs.` and `dapi`.
 */
export const VENDOR_TOKEN_HINT =
  /[-_](?=[\w+/-]{20})(?:[a-z\d_-]{0,30}[A-Z][\w+/-]{3}|[a-z\d]{20})|G\.[\w-]{20}|v[sbr]\.[\w-]{20}|pi[a-f\d]{32}/;

/** The first alternative consumes an escaped line break, which would otherwise join the token after it. */
const TOKEN = /\\[nt]|[\w+/.=-]{24,}/g;

type Range = readonly [start: number, end: number];
let reportedRanges: Range[] = [];

// The scanners are synchronous, so they are called directly: secretlint's own runner is asynchronous. Its filter rule is
// omitted, because it would let a comment in a trace disable masking.
const context = {
  createTranslator: () => () => "",
  report: ({ range }: { range: Range }) => reportedRanges.push(range),
};
const scanners = rules.filter(({ meta }) => meta.type === "scanner").map((rule) => rule.create(context as never, {}));

function findSecretRanges(content: string): Range[] {
  reportedRanges = [];
  for (const scanner of scanners) void scanner.file?.({ content } as never);
  return reportedRanges;
}

/** Replaces each API token that secretlint's recommended rules report in `text` with `mask`. */
export function maskVendorTokens(text: string, mask: string): string {
  if (!VENDOR_TOKEN_HINT.test(text)) return text;
  return text.replace(TOKEN, (token) => {
    const ranges = VENDOR_TOKEN_HINT.test(token) ? findSecretRanges(token) : [];
    if (ranges.length === 0) return token;
    const start = ranges.reduce((min, range) => Math.min(min, range[0]), Infinity);
    const end = ranges.reduce((max, range) => Math.max(max, range[1]), 0);
    return token.slice(0, start) + mask + token.slice(end);
  });
}
