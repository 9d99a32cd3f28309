import * as z from "zod";
import { describeIssue } from "./describe-issue";

/** The message of `error`, without a stack trace. Zod issues are joined on one line. */
export function getErrorMessage(error: unknown): string {
  if (error instanceof z.ZodError) return error.issues.map((issue) => describeIssue(issue)).join("; ");
  return error instanceof Error ? error.message : String(error);
}

/** The innermost `cause` of `error`, which is where a failed `fetch` reports its reason. */
export function getRootCause(error: unknown): unknown {
  return error instanceof Error && error.cause ? getRootCause(error.cause) : error;
}
