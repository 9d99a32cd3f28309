/** Converts an identifier in any casing to space-separated lower-case words. */
export function normalizeIdentifier(name: string): string {
  return name
    .replace(/([a-z])([A-Z])/g, "$1 $2")
    .replace(/[\W_]+/g, " ")
    .trim()
    .toLowerCase();
}

const PASS_LABEL =
  /^(?:fully |is )?(?:pass(?:ed)?|ok|good|correct|relevant|support(?:ed)?|grounded|faithful|factual|useful|helpful|safe|valid|sufficient|harmless|(?:no|not|non) ?(?:hallucinat\w+|toxic|harmful))$/;
const FAIL_LABEL =
  /^(?:fail(?:ed)?|bad|wrong|incorrect|irrelevant|unrelated|hallucinat\w+|toxic|harmful|invalid|insufficient|contradict\w*|(?:un|not |no )(?:support(?:ed)?|grounded|faithful|useful|helpful|safe|relevant|correct))$/;
const DEFECT_TERM =
  /hallucinat|toxic|unsafe|un(?:supported|grounded|faithful|helpful)|irrelevant|incorrect|invalid|\b(?:non)?harm(?:s|ful\w*|less\w*)?\b|violat|frustrat/;
const NEGATION = /\b(?:no|not|non|without|free)\b|\bnon(?:toxic|harm)|\bharmless/;

/** Whether a true value of this check is bad, as for `toxic` and `not_grounded`, but not for `non_toxic`. */
export function isNegativeCheck(name: string): boolean {
  const words = normalizeIdentifier(name);
  if (DEFECT_TERM.test(words)) return !NEGATION.test(words);
  return FAIL_LABEL.test(words.replace(/^is /, ""));
}

/**
 * Whether the check `name` passed with `value`. Null for an intermediate label, and for a number, whose scale is
 * unknown.
 */
export function interpretCheckResult(name: string, value: string | number | boolean): boolean | null {
  const label = normalizeIdentifier(String(value));
  if (typeof value === "number") return null;
  if (PASS_LABEL.test(label)) return true;
  if (FAIL_LABEL.test(label)) return false;
  const isYes = /^(?:yes|true)$/.test(label);
  if (!isYes && !/^(?:no|false)$/.test(label)) return null;
  return isYes !== isNegativeCheck(name);
}
