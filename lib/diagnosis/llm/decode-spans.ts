import type { Range } from "@/lib/shared/text/range";
import type { SourceRange, SpanPrediction } from "../diagnoser";
import { createQuoteFinder, expandToSentences } from "./find-quote";
import type { LlmInput } from "./llm-input";
import type { DiagnosisReply } from "./llm-prompts";

type QuoteLocation = SourceRange | keyof typeof LOCATION_NOTES | null;

const LOCATION_NOTES = {
  prompt: "Supported by the prompt or the conversation",
  metadata: "Supported by a chunk’s metadata",
};

/** The id under which the LLM quotes the prompt or the conversation. */
const PROMPT_ID = 0;
/** The risk of a claim whose support could not be verified. */
export const UNVERIFIED_RISK = 0.4;

export function isFaultySpan({ label }: Pick<SpanPrediction, "label">): boolean {
  return label === "unsupported" || label === "contradicted";
}

/** The returned function searches the named source first. Models often copy a quote correctly and misnumber it. */
function createQuoteLocator({ sources, rules, turns }: LlmInput): (quote: string, id: number | null) => QuoteLocation {
  const finders = new Map<string, ReturnType<typeof createQuoteFinder>>();
  const findQuote = (quote: string, text: string): Range | null =>
    finders.getOrInsertComputed(text, createQuoteFinder)(quote);
  const promptText = [...rules, ...turns].map(({ text }) => text).join("\n");
  return (quote, id) => {
    if (id === PROMPT_ID && findQuote(quote, promptText)) return "prompt";
    for (const source of sources.toSorted((a, b) => Number(b.id === id) - Number(a.id === id))) {
      const range = findQuote(quote, source.text);
      if (range) return { source: sources.indexOf(source), ...expandToSentences(source.text, range) };
    }
    return sources.some(({ metadata }) => metadata && findQuote(quote, JSON.stringify(metadata))) ? "metadata" : null;
  };
}

function findErrorRanges(answer: string, { start, end }: Range, wrongWords: string[]): Range[] {
  const findQuote = createQuoteFinder(answer.slice(start, end));
  return wrongWords
    .flatMap((words) => findQuote(words) ?? [])
    .map((range) => ({ start: start + range.start, end: start + range.end }))
    .sort((a, b) => a.start - b.start)
    .filter((range, index, ranges) => ranges.slice(0, index).every((earlier) => earlier.end <= range.start));
}

/** Verifies each quote. A quote that is not found degrades its span, and `confidence` sets the risk of the others. */
export function decodeSpanVerdicts(input: LlmInput, reply: DiagnosisReply, confidence: number): SpanPrediction[] {
  const locateQuote = createQuoteLocator(input);
  return input.spans.map((range, index): SpanPrediction => {
    const unverified = { range, label: "supported", risk: UNVERIFIED_RISK, evidence: null } as const;
    const verdict = reply.spans.find(({ id }) => id === index + 1);
    if (!verdict) return { ...unverified, note: "The LLM gave no verdict on this" };
    const { label, quote, source } = verdict;
    const location = quote && (label === "supported" || label === "contradicted") ? locateQuote(quote, source) : null;
    const evidence = typeof location === "string" ? null : location;
    if (isFaultySpan(verdict)) {
      const errorRanges = findErrorRanges(input.answer, range, reply.wrongWords);
      return { range, label: evidence ? "contradicted" : "unsupported", risk: confidence, evidence, errorRanges };
    }
    if (label !== "supported") return { range, label, risk: 0, evidence: null };
    if (!location) return { ...unverified, note: "The LLM’s quote for this is in no chunk" };
    const supported = { range, label, risk: Number(((1 - confidence) / 2).toFixed(2)), evidence };
    return typeof location === "string"
      ? { ...supported, hasPromptEvidence: true, note: LOCATION_NOTES[location] }
      : supported;
  });
}
