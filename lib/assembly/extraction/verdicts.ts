import { isRecord, parseNestedValue } from "@/lib/assembly/conventions/values";
import type { AttributeValue } from "@/lib/ingest/otlp/span";
import type { AnswerSignal } from "../answer";
import { isNegativeCheck, interpretCheckResult, normalizeIdentifier } from "./polarity";
import type { Step } from "../tree/steps";

export type CheckVerdict = Pick<AnswerSignal, "value" | "passed"> & { key: string | undefined };

const GENERIC_CHECK_KEY =
  /^(?:(?:binary|is) )?(?:score|grade|verdict|label|result|value|rating|decision|pass(?:ed)?|ok)$/;
const SPECIFIC_CHECK_KEY =
  /relevan|ground|support|faithful|useful|utility|hallucinat|correct|sufficien|answers|address|^is ?(?:rel|sup|use)/;
const INTERMEDIATE_LABEL = /^(?:ambiguous|uncertain|partial(?:ly \w+)?|utility \d)$/;

/** A step's output, with a model's JSON reply parsed. */
export function parseStepOutput({ reply, toolArguments, output, operation }: Step): AttributeValue | undefined {
  if (reply !== undefined) return parseNestedValue(reply.trim().replace(/^```(?:json)?|```$/g, ""));
  return operation === "model" ? toolArguments : output;
}

/**
 * "Yes" from a hallucination check is ambiguous: the most common prompt asks whether the answer is grounded. The prompt
 * decides.
 */
function interpretVerdict(
  step: Step,
  name: string,
  key: string | undefined,
  value: AnswerSignal["value"],
): boolean | null {
  if (key !== undefined || !isNegativeCheck(name) || !/^(?:yes|no|true|false)$/i.test(String(value)))
    return interpretCheckResult(key ?? name, value);
  const isGroundednessPrompt = step.messages?.some(({ text }) => /\b(?:is|are) (?:grounded|supported)\b/i.test(text));
  return isGroundednessPrompt ? interpretCheckResult("", value) : null;
}

/** The grades in a checking step's output: a word, a number, or fields of an object. */
export function extractVerdicts(step: Step, name: string): CheckVerdict[] {
  const output = parseStepOutput(step);
  const fields: [string | undefined, AttributeValue | undefined][] = isRecord(output)
    ? Object.entries(output)
    : [[undefined, output]];
  return fields.flatMap(([field, rawValue]) => {
    const words = normalizeIdentifier(field ?? "score");
    const key = GENERIC_CHECK_KEY.test(words) ? undefined : field;
    if (
      (key !== undefined && !SPECIFIC_CHECK_KEY.test(words)) ||
      rawValue === undefined ||
      typeof rawValue === "object"
    )
      return [];
    // A model often gives its reasons after the word.
    const text =
      typeof rawValue === "string"
        ? (rawValue.trim().split(/[.,\n](?!\d)| - /)[0] ?? "").replace(/^[\s["'*]+|[\s\]"'*!]+$/g, "")
        : undefined;
    const value = text === undefined ? rawValue : /^\d+(?:\.\d+)?$/.test(text) ? Number(text) : text.toLowerCase();
    if (
      typeof value === "string" &&
      interpretCheckResult("", value) === null &&
      !INTERMEDIATE_LABEL.test(normalizeIdentifier(value))
    )
      return [];
    return { key, value, passed: interpretVerdict(step, name, key, value) };
  });
}
