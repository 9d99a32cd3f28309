import type { Answer } from "@/lib/assembly/answer";
import { removeCitations } from "./citations";
import { type Diagnoser, LLM_CHECKER } from "./diagnoser";
import { lexicalDiagnoser } from "./lexical/lexical-diagnoser";
import { normalizeToken } from "./text/terms";

/** Chosen on the development pairs of `bench/accuracy/references.txt`. */
const MIN_MISMATCH_PROBABILITY = 0.5;
/** A number with its unit: a currency sign before it, or else the sign or word after it. */
const QUANTITY = /(\p{Sc})? ?(\d+(?:,\d{3}(?!\d))*(?:\.\d+)?)[ -]?([\p{Sc}%]|\p{L}+)?/gu;

function listQuantities(text: string): { value: string; unit: string }[] {
  return Array.from(text.matchAll(QUANTITY), ([, currency, digits, suffix = ""]) => ({
    value: normalizeToken(digits!),
    unit: currency ?? normalizeToken(suffix),
  }));
}

/** Whether `text` has none of the numbers that `statement` gives in some unit, and has another number in that unit. */
function hasConflictingQuantity(statement: string, text: string, question: string): boolean {
  const actualQuantities = listQuantities(text);
  const questionValues = new Set(listQuantities(question).map(({ value }) => value));
  return Map.groupBy(listQuantities(statement), ({ unit }) => unit)
    .entries()
    .some(
      ([unit, expectedQuantities]) =>
        unit &&
        !expectedQuantities.some(({ value }) => actualQuantities.some((actual) => actual.value === value)) &&
        actualQuantities.some((actual) => actual.unit === unit && !questionValues.has(actual.value)),
    );
}

/** An answer whose text is `statement`, and whose only source is `text`. */
function createComparisonInput(answer: Answer, statement: string, text: string): Answer {
  const stageFields = { retrieved: 1, reranked: null, grade: null, inPrompt: null };
  return {
    ...answer,
    answer: statement,
    chunks: [{ id: "1", text, score: null, metadata: {}, ...stageFields }],
    retrieval: "recorded",
    dropped: [],
    toolResults: [],
    gaps: [],
    prompt: [],
    instructions: null,
    teamRules: [],
    // An earlier reply could support `statement` by itself.
    history: answer.history.filter(({ role }) => role === "user"),
  };
}

/**
 * Whether `text` says what `statement` says, in reply to the question of `answer`. Null if it says only a part.
 * Undefined if only meaning could decide and `diagnoser` is the word checker.
 */
export async function compareMeaning(
  diagnoser: Diagnoser,
  answer: Answer,
  texts: { statement: string; text: string },
): Promise<boolean | null | undefined> {
  const [statement, text] = [removeCitations(texts.statement), removeCitations(texts.text)];
  if (statement.replace(/\s/g, "") === text.replace(/\s/g, "")) return true;
  // An LLM compares numbers itself, and converts their units.
  if (diagnoser.name !== LLM_CHECKER && hasConflictingQuantity(statement, text, answer.question ?? "")) return false;
  if (diagnoser.name === lexicalDiagnoser.name || !statement.trim()) return undefined;

  const { spans, causeProbabilities, statedCause } = await diagnoser.predict(
    createComparisonInput(answer, statement, text),
  );
  const hasLabel = (label: string): boolean => spans.some((span) => span.label === label);
  const failureProbability = statedCause
    ? Number(hasLabel("unsupported") || hasLabel("contradicted"))
    : 1 - causeProbabilities.none;
  if (failureProbability < MIN_MISMATCH_PROBABILITY) return true;
  const isPartlyStated = hasLabel("supported") && !hasLabel("contradicted");
  return isPartlyStated ? null : false;
}
