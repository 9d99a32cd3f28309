import { LOSS_MESSAGES, type PassageLoss } from "@/lib/diagnosis/losses";
import type { Fix, FixKind } from "@/lib/diagnosis/lookup";
import { capitalizeFirst } from "@/lib/features/releases/wording";
import { findSharedPhrase } from "./shared-phrase";
import { findTypicalQuestion } from "./typical-question";
import type { FixGroup } from "./responses";

const quoteSubject = (subject: string, fallback: string): string => (subject ? `“${subject}”` : fallback);
const toSentence = (text: string): string => `${capitalizeFirst(text)}.`;
const LOSS_TITLES = {
  grade: "The grader drops",
  rerank: "The reranker drops",
  retry: "A retry drops",
  cut: "Prompt truncation drops",
};

const FIX_DESCRIBERS: Record<FixKind, (subject: string, parts: string[]) => [title: string, advice: string]> = {
  document: (subject) => [
    `${quoteSubject(subject, "A document")} is stale or misleading`,
    "Correct and re-index the document, or remove it from the index.",
  ],
  old_editions: (_, parts) => [
    parts.length === 1
      ? `An old version of “${parts[0]}” outranks the current one`
      : "Old document versions outrank the current ones",
    "Retrieval returns both versions, and the answer uses the old one. Rank newer versions first, or remove the old ones from the index.",
  ],
  variant: (subject) => [
    `“${subject}” is used for questions about something else`,
    "Filter the search by the plan, product, country or version that the user names.",
  ],
  topic: (description) => [
    `No passage found for ${description}`,
    "Add a document on this topic that uses your users’ wording. If one exists, check why retrieval misses it.",
  ],
  passage: (subject) => [
    `Search misses “${subject}”`,
    toSentence(LOSS_MESSAGES.not_retrieved.fix.replace("this question’s search", "the search for these questions")),
  ],
  vanished: (_, parts) => [
    parts.length === 1 ? `Search no longer returns “${parts[0]}”` : "Search no longer returns some documents",
    "Earlier releases retrieved these often, and the failing release never did. Check that they are still indexed and that no filter hides them.",
  ],
  lost: (stage) => [
    `${LOSS_TITLES[stage as keyof typeof LOSS_TITLES]} the needed passage`,
    toSentence(LOSS_MESSAGES[stage as PassageLoss].fix),
  ],
  claims: () => [
    "Answers add claims that no chunk supports",
    "Tell the model to state only what the chunks say, and check the prompt for an instruction that encourages speculation.",
  ],
  misquotes: () => [
    "Answers misstate what a chunk says",
    "Tell the model to copy numbers, dates and names exactly, or check them in code. If one document recurs, rewrite it more clearly.",
  ],
  ungrounded: () => [
    "Answers come from the model’s memory, not the chunks",
    "Check whether the chunks could answer these questions. If not, tell the model to say so, and add the documents; if so, tell it to use them.",
  ],
  refusals: () => ["Refusals though a chunk has the answer", "Loosen the prompt’s rule on when to refuse."],
  citations: () => ["Invented or wrong citations", "Number the chunks in the prompt, and check each citation in code."],
  rule: (subject) => [
    `Answers break ${subject || "a rule"}`,
    "Emphasize the rule in the prompt, or enforce it in code.",
  ],
  route: (subject) => [
    subject ? `Questions wrongly sent to route “${subject}”` : "Questions sent to the wrong route",
    "Add these questions to the router’s examples.",
  ],
  complaints: (subject) => [
    `Users complain about answers from “${subject}”`,
    "The answers match this document, so read the comments and check whether it is correct. If not, mark its chunk stale or wrong.",
  ],
  rewrite: () => [
    "The rewritten query does not match the question",
    "Check the prompt that rewrites questions, or also search with the user’s own words.",
  ],
  cut_off: () => [
    "Answers are cut off",
    "At the token limit, raise it or ask for shorter answers. After a failed stream or a content filter, retry or show a message.",
  ],
  empty_reply: () => ["The model’s reply is empty", "Retry the call, or show a fallback message."],
  step_limit: () => ["The agent reaches its step limit", "Raise the step limit, or force an answer on the last step."],
  step: (subject) => [`${subject ? `The step “${subject}”` : "A step"} fails`, "Fix that step, or add a fallback."],
};

/** Quotes the typical question of a topic, after its subject and the earlier questions that it depends on. */
function describeTopic(fixes: Fix[]): string {
  const { subject: question, context } = findTypicalQuestion(fixes);
  if (!question) return "a question that was not recorded";
  const quotes = [...(context?.questions ?? []), question].map((text) => `“${text}”`).join(" followed by ");
  // One question misrepresents a topic whose questions ask different things about one subject.
  const phrase = findSharedPhrase(question, fixes) ?? context?.phrase;
  if (!phrase || phrase === question) return quotes;
  return fixes.some(({ subject }) => subject !== question)
    ? `questions about “${phrase}”, such as ${quotes}`
    : `a question about “${phrase}”: ${quotes}`;
}

/** Describes a group from the fixes of its latest answers, newest first. */
export function describeGroup(fixes: Fix[]): Pick<FixGroup, "title" | "advice" | "chunk" | "parts"> {
  const { kind, subject, scope, chunk } = fixes[0]!;
  // A group that spans several prompts lists them as parts, and not in its title.
  const hasOneScope = fixes.every((fix) => fix.scope === scope);
  const allParts = fixes.flatMap((fix) => [
    ...(fix.scope && !hasOneScope ? [{ name: fix.scope, chunk: null }] : []),
    ...(fix.part ? [{ name: fix.part, chunk: fix.chunk ?? null }] : []),
  ]);
  const parts = [...Map.groupBy(allParts, ({ name }) => name).values()]
    .sort((a, b) => b.length - a.length)
    .map(([part]) => part!);
  const [title, advice] = FIX_DESCRIBERS[kind](
    kind === "topic" ? describeTopic(fixes) : subject,
    parts.map(({ name }) => name),
  );
  return {
    title: scope && hasOneScope ? `${title} (${scope})` : title,
    advice,
    chunk: (fixes.every((fix) => fix.chunk === chunk) && chunk) || null,
    parts,
  };
}
