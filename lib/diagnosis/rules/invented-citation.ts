import { getPassageSource } from "@/lib/assembly/passage-source";
import { getPassageTitle } from "@/lib/assembly/passage-title";
import { type TermIndex, getTermIndex, buildTermIndex } from "@/lib/diagnosis/text/term-index";
import { extractTerms } from "@/lib/diagnosis/text/terms";
import { formatCount } from "@/lib/shared/text/format";
import { listStructuredCitations, findNumberedCitations, inferChunkNumbering } from "../citations";
import type { Range } from "../diagnosis";
import type { DiagnosisContext, DiagnosisRule } from "../diagnosis-context";
import { blankCodeBlocks } from "../prose";
import { quoteText, quoteRange, toRange } from "../wording";

const FIX = "tell it to cite only those, and check citations before showing them";
/** An invented citation is seldom further than this above the last real one. */
const MAX_INVENTED_EXCESS = 20;
/** Matches a URL that has a path. */
const LINK = /(?<!`[^`\s]{0,8} ?)https?:\/\/(?:www\.)?([\w.-]{3,100}\/[^\s<>"'`)\]*{]{2,300})/g;
const BRACKETED_ID = /(?<=\s)[[(]([a-z]{1,30}[\d/_-][\w/.-]{1,60})[\])](?!\()/gi;
const NAMED_SOURCE =
  /(?:^|[([])[*_]{0,2}(?:sources?|references?|(?<=^\W{0,2})(?:see|docs?))[*_]{0,2}:[*_]{0,2} +([^\n)\]]{3,200})/dgim;

export const findInventedCitation: DiagnosisRule = (context) => {
  const { answer, text, isFullyRecorded } = context;
  if (!isFullyRecorded || answer.retrieval !== "recorded") return [];
  const kind = "unsupported.citation";
  const isPromptRecorded = answer.prompt.length > 0;
  const number = /[[【(#].{0,14}\d/.test(text) && findInventedNumber(context);
  if (number) {
    const message = `The answer cites ${text.slice(number.start, number.end)}, but the model was given ${formatCount(answer.chunks.length, "chunk")}; tell it to cite only those, and check citations before showing them.`;
    return [{ kind, basis: isPromptRecorded ? "proven" : "suspected", message, pointer: { text: toRange(number) } }];
  }
  const listedSource = findInventedListedSource(context);
  if (listedSource) {
    const message = `The reply lists ${quoteText(listedSource, 60)} as a source, which the model was not given; ${FIX}.`;
    return [{ kind, basis: "suspected", message, pointer: {} }];
  }
  const nameRange =
    findInventedId(context) ??
    (/https?:|(?:source|reference|see|doc)s?\W{0,2}:/i.test(text) && findInventedName(context));
  if (!nameRange) return [];
  const message = `The answer points to ${quoteRange(text, nameRange)}, which is not among the sources that the model was given; ${FIX}.`;
  // If the prompt was not recorded, it may have included a URL or title that the chunks' metadata lacks.
  const hasSourceMetadata = answer.chunks.some((chunk) => getPassageTitle(chunk) ?? getPassageSource(chunk));
  return [
    {
      kind,
      basis: "suspected",
      message,
      pointer: { text: nameRange },
      isWeak: !isPromptRecorded && !hasSourceMetadata,
    },
  ];
};

function findInventedNumber({ answer, text }: DiagnosisContext): Range | undefined {
  const { chunks, dropped, toolResults, prompt, history } = answer;
  // A pipeline may number its chunks before it drops some, or by their ids, and chunks can contain footnote markers.
  const maxNumber = chunks.length + dropped.length + toolResults.length;
  const isKnown = (number: number): boolean =>
    number <= maxNumber ||
    inferChunkNumbering(answer)?.has(number) === true ||
    chunks.some(({ id }) => id.match(/\d+/g)?.includes(String(number))) ||
    [...chunks, ...toolResults, ...prompt, ...history].some((input) => input.text.includes(`[${number}]`));
  const knownNumberCache = new Map<number, boolean>();
  // An index such as `row[7]`, or a status code such as `[429]`, quotes a number that a chunk has.
  const isQuoted = (number: number, start: number): boolean =>
    (number > maxNumber + MAX_INVENTED_EXCESS || /\w/.test(text[start - 1] ?? "")) &&
    chunks.some((chunk) => getTermIndex(chunk.text).positions.has(String(number)));
  return findNumberedCitations(text).find(({ numbers, start }) =>
    numbers.some((number) => !knownNumberCache.getOrInsertComputed(number, isKnown) && !isQuoted(number, start)),
  );
}

const getIdFormat = (id: string): string =>
  id
    .replace(/\p{Lu}+/gu, "A")
    .replace(/\p{Ll}+(?:-\p{Ll}+)*/gu, "a")
    .replace(/\d+/g, "0");

/**
 * Finds, in a structured reply, a number above the source count, or an id in the chunks' format that the prompt lacks.
 */
function findInventedListedSource({ answer }: DiagnosisContext): string | undefined {
  const { chunks, dropped, toolResults, prompt } = answer;
  const retrievedChunks = [...chunks, ...dropped];
  return listStructuredCitations(answer).find((name) => {
    if (retrievedChunks.some(({ id }) => id === name)) return false;
    if (!/^\d{1,2}$/.test(name))
      return (
        retrievedChunks.some(({ id }) => getIdFormat(id) === getIdFormat(name)) &&
        prompt.length > 0 &&
        !prompt.some(({ text }) => text.includes(name))
      );
    return (
      Number(name) > retrievedChunks.length + toolResults.length &&
      !prompt.some(({ text }) => text.includes(`[${name}]`))
    );
  });
}

/** Finds a citation in the format of the chunk ids that matches no chunk, if the prompt requests citations. */
function findInventedId({ answer, text }: DiagnosisContext): Range | undefined {
  const { chunks, dropped, history, instructions } = answer;
  if (!/\b(?:cite|id|number)\b/i.test(instructions ?? "")) return undefined;
  const inputTexts = [...chunks, ...dropped]
    .map((chunk) => `${chunk.id} ${chunk.text}`)
    .concat(history.map((turn) => turn.text));
  for (const { 0: marker, 1: id = "", index } of blankCodeBlocks(text).matchAll(BRACKETED_ID)) {
    const hasSameFormat = chunks.some((chunk) => getIdFormat(chunk.id) === getIdFormat(id));
    if (hasSameFormat && !inputTexts.some((inputText) => inputText.includes(id)))
      return { start: index, end: index + marker.length };
  }
  return undefined;
}

/** Finds a link, or a title after "Source:", that is not in the model's input. */
function findInventedName({ answer, text }: DiagnosisContext): Range | undefined {
  const { chunks, toolResults, prompt, history, question, instructions } = answer;
  const inputTexts = [
    ...chunks.map(({ id, metadata }) => `${id} ${JSON.stringify(metadata)}`),
    ...[...chunks, ...toolResults, ...prompt, ...history].map((input) => input.text),
    question ?? "",
    instructions ?? "",
  ];
  const prose = blankCodeBlocks(text);
  for (const { 0: link, 1: hostAndPath, index } of prose.matchAll(LINK)) {
    // Pipelines build links from a base and a path or slug.
    const slug = hostAndPath!
      .replace(/[#?].*|[/.,;:!]+$/g, "")
      .split("/")
      .at(-1)!
      .toLowerCase();
    if (!inputTexts.some((inputText) => inputText.toLowerCase().includes(slug)))
      return { start: index, end: index + link.replace(/[.,;:!]+$/, "").length };
  }
  const labels = buildTermIndex(inputTexts.slice(0, chunks.length).join("\n"));
  for (const match of prose.matchAll(NAMED_SOURCE)) {
    for (const { 0: title, index } of /https?:|\[/.test(match[1]!) ? [] : match[1]!.matchAll(/[^;|\s][^;|]*/g)) {
      const terms = extractTerms(
        title.replace(/\b(?:passage|doc|document|chunk|context|source|page|section|provided|pdf)s?\b|\d/gi, ""),
      );
      const countMatchingTerms = ({ positions }: TermIndex): number =>
        terms.filter((term) => positions.has(term)).length;
      const start = match.indices![1]![0] + index;
      if (
        terms.length >= 2 &&
        countMatchingTerms(labels) < terms.length / 3 &&
        inputTexts.every((inputText) => countMatchingTerms(getTermIndex(inputText)) < terms.length)
      )
        return { start, end: start + title.trimEnd().length };
    }
  }
  return undefined;
}
