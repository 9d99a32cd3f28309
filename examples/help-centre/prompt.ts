import { detectLanguage } from "./language";
import type { AssistantMessage } from "./model";
import type { SearchHit } from "./retriever";

const MAX_HISTORY_MESSAGES = 6;

export interface PromptTemplate {
  version: string;
  /** `{language}` is replaced with the language of the question. */
  rules: string[];
}

export interface PromptInput {
  question: string;
  history: AssistantMessage[];
  /** Lines for this call alone, such as the specialist's role. */
  notes: string[];
  chunks: SearchHit[];
}

const INTRODUCTION =
  "You are the support assistant of Fernvault, a file storage service. You deal with Fernvault questions only, " +
  "and politely decline anything else. You always reply in the language the customer writes in.";

export function renderPrompt(
  { rules }: PromptTemplate,
  { question, history, notes, chunks }: PromptInput,
): AssistantMessage[] {
  const language = detectLanguage(question);
  const system = [
    [INTRODUCTION, ...notes].join(" "),
    ["Rules:", ...rules.map((rule) => `- ${rule.replace("{language}", language)}`)].join("\n"),
    ...chunks.map(({ title, source, text }, index) => `[${index + 1}] ${title} (${source})\n${text}`),
  ];
  return [
    { role: "system", content: system.join("\n\n") },
    ...history.slice(-MAX_HISTORY_MESSAGES),
    { role: "user", content: question },
  ];
}
