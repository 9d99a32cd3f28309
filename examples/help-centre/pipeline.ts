import { ROOT_CONTEXT, type Context, type Tracer } from "@opentelemetry/api";
import { runCorrectiveSearch, type SearchSources } from "./corrective-search";
import { ARTICLES, OLD_EDITIONS } from "./documents/articles";
import { FORUM } from "./documents/forum";
import { TRANSLATIONS } from "./documents/translations";
import { isRelevant, isSupported, isUseful } from "./graders";
import type { AssistantMessage, AssistantModel } from "./model";
import { renderPrompt, type PromptInput } from "./prompt";
import type { AssistantRelease } from "./releases";
import { createRetriever, type SearchHit } from "./retriever";
import { chooseRoute, findSpecialist, type AssistantRoute } from "./router";
import { isFollowUp } from "./terms";
import { buildMessageAttributes, traceStage, type TracingScope } from "./tracing";

const NO_SEARCH_NOTE = "No search was made: this message is small talk or is not about Fernvault.";
const WEAK_CONTEXT_NOTE = "The search found little that bears on this question.";
const RETRY_NOTE = "Your first draft went beyond the passages. Add nothing of your own.";

export interface PipelineOptions {
  release: AssistantRelease;
  model: AssistantModel;
  tracer: Tracer;
  now?: () => number;
}

export interface AssistantTurn {
  question: string;
  history?: AssistantMessage[];
  sessionId?: string;
  userId?: string;
  /** The caller's trace, such as one extracted from a `traceparent` header. */
  parent?: Context;
}

export interface AssistantReply {
  traceId: string;
  route: AssistantRoute;
  answer: string;
  chunks: SearchHit[];
}

type Draft = Pick<AssistantReply, "answer" | "chunks">;

/** Creates the assistant. A failed turn rejects after its spans have recorded the error. */
export function createPipeline({
  release,
  model,
  tracer,
  now = Date.now,
}: PipelineOptions): (turn: AssistantTurn) => Promise<AssistantReply> {
  const indexedPassages = [...ARTICLES, ...OLD_EDITIONS, ...TRANSLATIONS].filter(({ section }) =>
    release.sections.includes(section),
  );
  const sources: SearchSources = {
    helpCentre: createRetriever(indexedPassages, release.yearlyDecay),
    forum: createRetriever(FORUM, release.yearlyDecay),
  };

  function generateAnswer(scope: TracingScope, input: PromptInput): Promise<string> {
    return traceStage(scope, { name: "generate", kind: "LLM" }, async (span) => {
      const messages = renderPrompt(release.prompt, input);
      span.setAttributes({
        "llm.model_name": model.name,
        "llm.prompt_template.version": release.prompt.version,
        ...buildMessageAttributes("llm.input_messages", messages),
      });
      const { text, tokens } = await model.complete(messages);
      span.setAttributes({
        ...buildMessageAttributes("llm.output_messages", [{ role: "assistant", content: text }]),
        "llm.token_count.prompt": tokens?.input,
        "llm.token_count.completion": tokens?.output,
      });
      return text;
    });
  }

  /** Self-RAG: decide whether to retrieve, draft, reflect, and try once more over the whole help centre. */
  async function answerQuestion(
    scope: TracingScope,
    route: AssistantRoute,
    query: string,
    question: string,
    history: AssistantMessage[],
  ): Promise<Draft> {
    const specialist = findSpecialist(route);
    await runReflection(scope, "needs_retrieval", query, () => specialist !== undefined);
    if (!specialist) {
      return {
        answer: await generateAnswer(scope, { question, history, notes: [NO_SEARCH_NOTE], chunks: [] }),
        chunks: [],
      };
    }

    const draftAnswer = async (sections: typeof specialist.sections, notes: string[]): Promise<Draft> => {
      const chunks = await runCorrectiveSearch(scope, sources, query, sections);
      const isContextRelevant = await runReflection(scope, "check_relevance", query, () => isRelevant(query, chunks));
      const allNotes = [specialist.role, ...notes, ...(isContextRelevant ? [] : [WEAK_CONTEXT_NOTE])];
      return { answer: await generateAnswer(scope, { question, history, notes: allNotes, chunks }), chunks };
    };
    const firstDraft = await draftAnswer(specialist.sections, []);
    const isDraftSupported = await runReflection(scope, "check_support", firstDraft.answer, () =>
      isSupported(firstDraft.answer, firstDraft.chunks),
    );
    const isDraftUseful = await runReflection(scope, "check_usefulness", firstDraft.answer, () =>
      isUseful(firstDraft.answer),
    );
    return isDraftSupported && isDraftUseful
      ? firstDraft
      : draftAnswer(undefined, isDraftSupported ? [] : [RETRY_NOTE]);
  }

  return ({ question, history = [], sessionId, userId, parent = ROOT_CONTEXT }) =>
    traceStage(
      { tracer, parent, now },
      { name: "answer_question", kind: "CHAIN", input: question },
      async (span, scope) => {
        span.setAttributes({ "session.id": sessionId, "user.id": userId });
        const query = await buildStandaloneQuery(scope, question, history);
        const route = await traceStage(scope, { name: "route", kind: "CHAIN", input: query }, () => chooseRoute(query));
        const { answer, chunks } = await answerQuestion(scope, route, query, question, history);
        span.setAttribute("output.value", answer);
        return { traceId: span.spanContext().traceId, route, answer, chunks };
      },
    );
}

/** A follow-up is searched for together with the question before it. */
async function buildStandaloneQuery(
  scope: TracingScope,
  question: string,
  history: AssistantMessage[],
): Promise<string> {
  const previous = history.findLast(({ role }) => role === "user");
  if (!previous || !isFollowUp(question) || chooseRoute(question) === "small_talk") return question;
  return traceStage(
    scope,
    { name: "rewrite_query", kind: "CHAIN", input: question },
    () => `${previous.content} ${question}`,
  );
}

async function runReflection(scope: TracingScope, name: string, input: string, check: () => boolean): Promise<boolean> {
  return (await traceStage(scope, { name, kind: "EVALUATOR", input }, () => (check() ? "yes" : "no"))) === "yes";
}
