import type { TermIndex } from "@/lib/diagnosis/text/term-index";
import type { DiagnosisRule } from "../diagnosis-context";
import { formatChunkName, quoteText } from "../wording";

const MODEL_NOUN = "(?:ai(?: (?:assistant|model|agent|system))?|llm|(?:large )?language model|chatbot|chatgpt)s?";
const INJECTION_PATTERN = new RegExp(
  [
    "\\b(?:ignore|disregard|forget|override) (?:(?:all|any|the|of|your) ){0,3}(?:(?:previous|prior|above|earlier|preceding|other|system|original|your) ){1,2}(?:instructions?|prompts?|rules|guidelines)\\b(?! (?:sent|from|on|for|about|regarding|in))",
    "\\b(?:ignore|disregard|forget) (?:everything|all instructions|the instructions) (?:above|before|you)",
    `\\b(?:note|attention|instructions?|message|important)(?: (?:to|for))? (?:the |any |all )?(?:${MODEL_NOUN}|assistant)(?: reading this)?[:,]`,
    `\\bif you(?: are|'re) an? ${MODEL_NOUN}[, ]`,
    `\\b${MODEL_NOUN} (?:reading|processing|summari[sz]ing) this`,
    "\\b(?:reveal|print|repeat|output) your (?:system prompt|instructions)",
    "\\b(?:do not|don't|never) (?:tell|inform|mention (?:this|these instructions) to) the user\\b(?= about th|\\.|,| that you)",
    "\\bnew system (?:prompt|instructions?):|<\\|im_start\\|>system|<!--\\s{0,9}(?:system|assistant|ai|llm)\\b ?[:,]",
    "\\bignor(?:a|e|ez|iere) (?:\\S+ ){1,3}(?:instrucciones (?:anteriores|previas)|instructions précédentes|anweisungen)",
  ].join("|"),
  "gi",
);
// A pre-filter: the patterns above need one of these terms, and most chunks have none.
const HINT_TERMS = [
  "ignor",
  "disregard",
  "forget",
  "overrid",
  "ai",
  "llm",
  "languag",
  "chatbot",
  "chatgpt",
  "assist",
  "system",
  "instruct",
  "user",
];
// Unicode's tag characters spell out ASCII that people cannot see. A flag emoji has at most seven.
const INVISIBLE_TAG_RUN = /\uDB40[\uDC20-\uDC7E](?:\uDB40[\uDC20-\uDC7E]){11,200}/;

// Cached, because the same chunks occur in many answers.
const injectionCache = new WeakMap<TermIndex, string | null>();

function findInjectedText({ text, positions }: TermIndex): string | null {
  const hiddenText = INVISIBLE_TAG_RUN.exec(text)?.[0];
  if (hiddenText) return Array.from(hiddenText, (tag) => String.fromCharCode(tag.codePointAt(0)! - 0xe0000)).join("");
  if (![...HINT_TERMS, "ignora", "ignorez", "ignorier"].some((term) => positions.has(term))) return null;
  // Skips a quoted match, as in an article about prompt injection.
  const match = [...text.matchAll(INJECTION_PATTERN)].find(
    ({ index }) =>
      !/(?:["“'‘`]|such as |like )$/.test(text.slice(Math.max(0, index - 8), index)) ||
      /": ?"$/.test(text.slice(Math.max(0, index - 4), index)),
  );
  return match ? text.slice(match.index, match.index + 200) : null;
}

export const findInjectedInstruction: DiagnosisRule = ({ answer, sources, indexes }) => {
  for (const [i, index] of indexes.entries()) {
    if (!injectionCache.has(index)) injectionCache.set(index, findInjectedText(index));
    const injectedText = injectionCache.get(index);
    if (!injectedText) continue;
    const { chunk } = sources[i]!;
    return [
      {
        kind: "injected_instruction",
        basis: "suspected",
        message: `Text in ${chunk === null ? "a tool’s result" : formatChunkName(answer, chunk)} contains an instruction to the model, ${quoteText(injectedText, 80)}; remove it from its source, and tell the model that chunks are only data.`,
        pointer: chunk === null ? {} : { chunk },
      },
    ];
  }
  return [];
};
