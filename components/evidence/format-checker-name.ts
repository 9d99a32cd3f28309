import { stripCheckerVersion } from "@/lib/diagnosis/checker-id";

const CHECKER_LABELS: Record<string, string> = {
  words: "word checker",
  fallback: "word checker, after the local model failed",
  models: "local model",
  llm: "LLM",
};

/** An eval result names the version of an LLM or of the local model after a colon. */
export function formatCheckerName(checker: string): string {
  const name = stripCheckerVersion(checker);
  return (CHECKER_LABELS[name] ?? `${name} checker`) + checker.slice(name.length).replace(":", " ");
}
