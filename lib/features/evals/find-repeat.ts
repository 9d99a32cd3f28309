import type { Answer } from "@/lib/assembly/answer";
import { removeCitations } from "@/lib/diagnosis/citations";
import { compareMeaning } from "@/lib/diagnosis/compare-meaning";
import type { Diagnoser } from "@/lib/diagnosis/diagnoser";
import { listReferenceClaims } from "@/lib/diagnosis/expectation";
import { quoteText } from "@/lib/diagnosis/wording";
import { type BadAnswer, MAX_BAD_ANSWER_TEXT_LENGTH } from "@/lib/ingest/files/bad-answer";
import type { AnswerView } from "@/lib/pipeline/views/views";
import { splitAtMaskTags } from "@/lib/shared/text/mask-tags";
import { normalizeWords } from "./gold";

const toComparableWords = (text: string): string => normalizeWords(removeCitations(text));
/** Removes greetings and offers of help. */
const extractStatements = (text: string): string => listReferenceClaims(text).join(" ") || text;
const removeMaskTags = (text: string): string => splitAtMaskTags(text).join("");

/** Whether `text` is `stored`, in which a mask tag matches any value. */
function equalsStoredText(text: string, stored: string): boolean {
  const parts = splitAtMaskTags(stored.trim());
  const trimmed = text.slice(0, MAX_BAD_ANSWER_TEXT_LENGTH).trim();
  if (parts.length === 1) return trimmed === parts[0];
  return (
    trimmed.startsWith(parts[0]!) && trimmed.endsWith(parts.at(-1)!) && parts.every((part) => trimmed.includes(part))
  );
}

async function describeRepeat(
  { answer: badText, fault = "fact", claims = [] }: BadAnswer,
  view: AnswerView,
  diagnoser: Diagnoser,
): Promise<string | null> {
  const text = view.answer ?? "";
  const answer: Answer = { ...view, startedAt: 0 };
  const isStated = async (statement: string, source: string): Promise<boolean> =>
    (await compareMeaning(diagnoser, answer, {
      statement: removeMaskTags(statement),
      text: removeMaskTags(source),
    })) === true;
  const repeatMessage = `The answer repeats the bad answer ${quoteText(badText, 120)}.`;
  if (equalsStoredText(text, badText)) return repeatMessage;
  if (fault === "form") return null;
  if (view.diagnosis?.outcome === "refusal")
    return fault === "refusal" ? "The answer is a refusal, as the bad answer was." : null;
  if (fault === "refusal") return null;

  const words = toComparableWords(text);
  for (const claim of claims.filter((candidate) => toComparableWords(candidate).trim()))
    if (words.includes(toComparableWords(claim)) || (await isStated(claim, text)))
      return `The answer repeats the wrong claim ${quoteText(claim, 120)}.`;
  const [statements, badStatements] = [extractStatements(text), extractStatements(badText)];
  if (toComparableWords(statements) === toComparableWords(badStatements)) return repeatMessage;
  // A correction often adds or removes one statement, so only an equivalent answer is a repeat.
  const isEquivalent =
    claims.length === 0 &&
    !view.diagnosis?.matchesReference &&
    (await isStated(badStatements, text)) &&
    (await isStated(statements, badText));
  return isEquivalent ? repeatMessage : null;
}

/** Returns why the answer of `view` repeats one of `badAnswers`, or null if it repeats none. */
export async function findRepeat(
  badAnswers: BadAnswer[],
  view: AnswerView,
  diagnoser: Diagnoser,
): Promise<string | null> {
  for (const badAnswer of badAnswers) {
    const reason = await describeRepeat(badAnswer, view, diagnoser);
    if (reason) return reason;
  }
  return null;
}
