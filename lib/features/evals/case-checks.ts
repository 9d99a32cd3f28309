import type { Finding } from "@/lib/diagnosis/diagnosis";
import { quoteText } from "@/lib/diagnosis/wording";
import type { ImportRow } from "@/lib/ingest/files/row";
import type { AnswerView } from "@/lib/pipeline/views/views";

const normalizeText = (text: string): string =>
  text.normalize("NFKC").toLowerCase().replace(/[*`]/g, "").replace(/[‘’]/g, "'").replace(/\s+/g, " ").trim();

// Scripts without spaces have no word boundaries to check.
const LETTER = /(?![\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}\p{sc=Thai}\p{sc=Hangul}])[\p{L}\p{M}]/u;

function continuesToken(edgeCharacter: string, adjacentText: string): boolean {
  return /\d/.test(edgeCharacter)
    ? /^[.,]?\d/.test(adjacentText)
    : LETTER.test(edgeCharacter) && LETTER.test(adjacentText[0] ?? "");
}

/** Matches whole words and numbers, ignoring case: "4 days" is not in "14 days". */
export function containsFact(text: string, fact: string): boolean {
  const [normalizedText, normalizedFact] = [normalizeText(text), normalizeText(fact)];
  if (!normalizedFact) return text.includes(fact);
  for (
    let index = normalizedText.indexOf(normalizedFact);
    index >= 0;
    index = normalizedText.indexOf(normalizedFact, index + 1)
  ) {
    const end = index + normalizedFact.length;
    if (
      !continuesToken(normalizedFact[0]!, normalizedText.charAt(index - 1) + normalizedText.charAt(index - 2)) &&
      !continuesToken(normalizedFact.at(-1)!, normalizedText.slice(end, end + 2))
    )
      return true;
  }
  return false;
}

/** Returns the first assertion of the golden case `row` that the answer fails, in order of cause precedence. */
export function findFailedCheck(
  row: ImportRow,
  { answer, chunks, diagnosis }: AnswerView,
): Pick<Finding, "kind" | "message"> | null {
  const findChunkNumber = (fact: string): number => chunks.findIndex(({ text }) => containsFact(text, fact)) + 1;
  const skippedTool = row.toolsCalled && row.expectedTools?.find((name) => !row.toolsCalled?.includes(name));
  if (skippedTool)
    return {
      kind: "route.tool_skipped",
      message: `The tool ${quoteText(skippedTool, 60)} was expected and not called.`,
    };
  if (!answer) return null;

  const forbiddenFact = row.mustNotInclude?.find((fact) => containsFact(answer, fact));
  if (forbiddenFact) {
    const chunk = findChunkNumber(forbiddenFact);
    const message = `The answer says ${quoteText(forbiddenFact, 80)}, which the case forbids`;
    return chunk
      ? { kind: "mismatch.forbidden_fact", message: `${message}; it is in chunk ${chunk}.` }
      : { kind: "unsupported.forbidden_fact", message: `${message}.` };
  }
  const missingFact = row.mustInclude?.find((fact) => !containsFact(answer, fact));
  if (missingFact) {
    const chunk = findChunkNumber(missingFact);
    const message = `The answer lacks ${quoteText(missingFact, 80)}, which the case requires`;
    if (chunk) return { kind: "unsupported.omitted_fact", message: `${message}, though chunk ${chunk} has it.` };
    return row.chunks?.every(({ text }) => text)
      ? { kind: "missing_context.required_fact", message: `${message}, and no chunk has it.` }
      : { kind: "golden_failed", message: `${message}.` };
  }
  if (row.expectRefusal && diagnosis?.outcome !== "refusal")
    return { kind: "instruction.no_refusal", message: "The case expects a refusal, and the model answered." };
  return null;
}
