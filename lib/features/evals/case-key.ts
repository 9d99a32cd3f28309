import { hash } from "node:crypto";

export const hashValue = (value: unknown): string => hash("sha1", JSON.stringify(value), "base64url").slice(0, 16);
export const normalizeLine = (text: string): string => text.normalize().replace(/\s+/g, " ").trim();

/** What pairs a row across runs: a hash of `caseId`, or else of `question`. */
export function createCaseKey(caseId: string | null | undefined, question = ""): string {
  return hashValue(caseId ? ["id", caseId] : normalizeLine(question));
}
