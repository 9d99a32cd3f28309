import { getSystemErrorMap } from "node:util";
import { extractContentText, parseMessages } from "@/lib/assembly/conventions/messages";
import { isRecord, findNestedValue, parseNestedValue, toNonBlankString } from "@/lib/assembly/conventions/values";
import type { AttributeValue } from "@/lib/ingest/otlp/span";

const ERRNO_NAMES = new Set([
  "ENOTFOUND",
  ...getSystemErrorMap()
    .values()
    .map(([name]) => name)
    .filter((name) => name.startsWith("E")),
]);
/** A number alone may be an order number or a price, so it must be labelled as an HTTP status. */
const HTTP_FAILURE =
  /(?:^|\b(?:http(?:error|\/[\d.]+)?|status(?:.?code)?|code|error|returned|responded with)\b)\W{0,3}(?:40[13]|429|5\d\d)\b/i;
const TECHNICAL_TERM =
  /\btime[d -]{0,2}out|deadline exceeded|(?:temporarily|service|server|api|backend|upstream|database)\b.{0,20}\b(?:unavailable|unreachable)|(?:host|network) (?:is )?unreachable|bad gateway|\bconnection.?(?:refused|reset|error|fail|closed|lost|aborted)|(?:to|not) connect\b|unauthori[sz]ed|^\W*(?:error\W*)?(?:forbidden|unavailable)\W*$|rate.?limit|too many requests|quota.{0,10}exceeded|exceeded.{0,20}quota|internal.?(?:server.?)?error|\wexception\b|^\W*exception\b|traceback|api.?key/i;

/**
 * Whether `message` reports a failure of the tool or of a service that it calls. "No such order" is a normal result.
 */
function isTechnicalFailure(message: string): boolean {
  const hasErrno = message.match(/\bE[A-Z_]{3,}\b/g)?.some((word) => ERRNO_NAMES.has(word));
  return hasErrno || HTTP_FAILURE.test(message) || TECHNICAL_TERM.test(message);
}

/** Extracts a tool's result from its LangChain or MCP message wrapper. */
export function unwrapToolOutput(output: AttributeValue | undefined): AttributeValue | undefined {
  if (!isRecord(output)) return output;
  const [message, ...others] = parseMessages(output) ?? [];
  const text =
    message?.role === "tool" && !others.length
      ? message.text
      : Array.isArray(output.content) && extractContentText(output.content);
  return text && output.isError !== true ? parseNestedValue(text) : output;
}

/** The error message of a tool that returns its failure as a result instead of throwing it. */
export function extractToolFailure(result: AttributeValue | undefined): string | undefined {
  const value = unwrapToolOutput(parseNestedValue(result));
  const extractMessage = (inner: AttributeValue | undefined): string | undefined =>
    toNonBlankString(inner) ?? findNestedValue(inner, ["message", "text", "content"], toNonBlankString, 3);
  let message: string | undefined;
  if (typeof value === "string")
    message = /^\W{0,2}\w*(?:error|exception)\b ?[:(]|^failed to/i.test(value) ? value : undefined;
  else if (isRecord(value))
    message = extractMessage(value.isError === true || value.status === "error" ? (value.error ?? value) : value.error);
  return message && isTechnicalFailure(message.slice(0, 300)) ? message : undefined;
}
