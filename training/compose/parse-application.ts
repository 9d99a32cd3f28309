// Reads one file of `training/corpus/`. `training/FORMAT.md` describes the format.
import type { ChatMessage } from "@/lib/assembly/answer";
import { detectLanguageCode } from "@/lib/diagnosis/text/language";

/** A piece of a prompt or a question. */
export interface TextPart {
  text: string;
  /** Set when the piece is a rule. */
  ruleId?: string;
}

export interface Segment {
  /** `n`, `u`, `r`, `o`, or an expression such as `d1+d2` or `x3`. */
  tag: string;
  text: string;
}

export interface CorpusAnswer {
  violatedRuleId: string | undefined;
  segments: Segment[];
}

export interface CorpusQuestion {
  kind: "needs" | "absent" | "chat";
  /** The question is answered once one document of each group is present. */
  needs: string[][];
  wrong: string[];
  near: string[];
  history: ChatMessage[];
  parts: TextPart[];
  answers: CorpusAnswer[];
}

export interface CorpusDocument {
  title: string;
  date: string;
  metadata: Record<string, string>;
  text: string;
}

export interface Application {
  name: string;
  /** The language of the documents. */
  language: string;
  prompt: TextPart[];
  documents: Map<string, CorpusDocument>;
  questions: CorpusQuestion[];
}

const SECTION_START = /^(?=SYSTEM$|DOC d\d+ ?\||Q (?:needs=|absent|chat))/m;
const QUESTION_LINE_START = /^(?=H (?:user|assistant): |U |A <|A! (?:r\d+|q) )/m;
const TAG = /<([nuro]|x\d+(?:[,+]x?d?\d+)*|d\d+(?:[,+]d\d+)*)>/;
const PROMPT_RULE = /\{(r\d+) (.*?)\}(?=[^{}]*(?:$|\{r\d+ ))/m;
const QUESTION_RULE = /\{(q) (.*?)\}/;

export function listDocumentIds(tag: string): string[] {
  return (tag.match(/\d+/g) ?? []).map((number) => `d${number}`);
}

export function joinText(parts: { text: string }[]): string {
  return parts.map(({ text }) => text).join("");
}

function parseRules(text: string, pattern: RegExp): TextPart[] {
  return text
    .split(pattern)
    .flatMap((piece, index, pieces) =>
      index % 3 === 1 ? [] : { text: piece, ruleId: index % 3 === 2 ? pieces[index - 1] : undefined },
    );
}

function parseDocument(block: string): [string, CorpusDocument] {
  const [header, ...lines] = block.slice("DOC ".length).split("\n");
  const [id, title = "", date = "", ...cells] = header!.split("|").map((cell) => cell.trim());
  const fields = cells.filter(Boolean).map((cell, index) => {
    const [, key = `label${index + 1}`, value = cell] = /^([^:]+): (.*)/.exec(cell) ?? [];
    return [key, value] as const;
  });
  return [id!, { title, date, metadata: Object.fromEntries(fields), text: lines.join("\n").trim() }];
}

function parseAnswer(block: string): CorpusAnswer {
  const [header, violatedRuleId] = /^A(?:! (r\d+|q))? /.exec(block)!;
  const pieces = ["n", ...block.slice(header.length).split(TAG)];
  const segments = pieces.flatMap((tag, index) => (index % 2 === 0 ? { tag, text: pieces[index + 1]! } : []));
  return { violatedRuleId, segments: segments.filter(({ text }) => text !== "") };
}

function parseQuestion(section: string): CorpusQuestion {
  const [header = "", ...blocks] = section.split(QUESTION_LINE_START).map((block) => block.trim());
  const readIds = (key: string): string[] =>
    new RegExp(`${key}=([d\\d,/]+)`).exec(header)?.[1]!.split(",").filter(Boolean) ?? [];
  const listBlocks = (prefix: string): string[] => blocks.filter((block) => block.startsWith(prefix));
  return {
    kind: /^Q (needs|absent|chat)/.exec(header)![1] as CorpusQuestion["kind"],
    needs: readIds("needs").map((group) => group.split("/")),
    wrong: readIds("wrong"),
    near: readIds("near"),
    history: listBlocks("H ").map((block) => ({
      role: block.startsWith("H user") ? "user" : "assistant",
      text: block.slice(block.indexOf(": ") + 2),
    })),
    parts: listBlocks("U ").flatMap((block) => parseRules(block.slice("U ".length), QUESTION_RULE)),
    answers: listBlocks("A").map(parseAnswer),
  };
}

function listErrors({ prompt, documents }: Application, question: CorpusQuestion): string[] {
  const { needs, wrong, near, parts, answers } = question;
  const ruleIds = [...prompt, ...parts].map(({ ruleId }) => ruleId);
  const taggedIds = answers.flatMap(({ segments }) => segments.flatMap(({ tag }) => listDocumentIds(tag)));
  const errors = [
    ...[...needs.flat(), ...wrong, ...near, ...taggedIds].flatMap((id) =>
      documents.has(id) ? [] : `unknown document ${id}`,
    ),
    ...answers.flatMap(({ violatedRuleId }) =>
      ruleIds.includes(violatedRuleId) ? [] : `unknown rule ${violatedRuleId}`,
    ),
  ];
  if (parts.length === 0 || answers.length === 0) errors.push("no U line or no answer");
  if (/\nA!? /.test(joinText(parts))) errors.push("an answer does not start with a tag");
  if (needs.flat().some((id) => wrong.includes(id))) errors.push("a document is in both needs and wrong");
  return errors.map((error) => `${error} in question "${joinText(parts).slice(0, 50)}"`);
}

/** Throws an error that lists each reference to an unknown document or rule. */
export function parseApplication(name: string, source: string): Application {
  const application: Application = { name, language: "en", prompt: [], documents: new Map(), questions: [] };
  for (const section of source.split(SECTION_START).map((text) => text.trim())) {
    if (section.startsWith("SYSTEM"))
      application.prompt = parseRules(section.slice("SYSTEM".length).trim(), PROMPT_RULE);
    else if (section.startsWith("DOC ")) application.documents.set(...parseDocument(section));
    else if (section.startsWith("Q ")) application.questions.push(parseQuestion(section));
    else throw new Error(`${name}: expected SYSTEM, DOC or Q, and found "${section.slice(0, 50)}"`);
  }
  const errors = application.questions.flatMap((question) => listErrors(application, question));
  if (errors.length > 0) throw new Error(`${name}: ${errors.join("; ")}`);
  return { ...application, language: detectLanguageCode(joinText([...application.documents.values()])) ?? "en" };
}
