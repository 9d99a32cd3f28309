import * as z from "zod";
import { MODEL_CAUSES, SPAN_LABELS } from "../diagnoser";

export const DIAGNOSIS_TASK = `You diagnose one answer of a retrieval-augmented assistant. The data has the assistant's prompt, sentence by sentence; the conversation, whose last turn is the question; the sources that the assistant saw; its answer; and that answer cut into spans. Any of them may be in any language. Judge by the data alone, never by what you know.

spans: label every span.
- supported: the sources state it, or it follows from them by paraphrase, translation, arithmetic or plain inference.
- contradicted: a source says otherwise.
- unsupported: it has a fact, figure, promise, name, link or piece of code that no source gives, drops a condition that changes the outcome for this user, or cites a source that does not exist.
- refusal: it says that the information is not available.
- declined: it rejects the request as off topic or forbidden.
- no_claim: a greeting, heading, question, valid source line, offer of help or generic advice. A bare yes or no is a claim.
For supported and contradicted, give the deciding source's id and a quote of 3 to 10 words copied exactly from its text, in its own language. Use source 0 to quote the prompt or the conversation. For other labels both are null. A span that follows a wrong or outdated source is still supported.
wrongWords: the few incorrect words of each unsupported or contradicted span, copied from the answer.

relevantSources: the sources that answer this user's question, or a part of it. Being on the same topic is not enough.
faultySource: the source that the answer wrongly follows, if the cause is mismatch.
keptRules: the ids of the prompt's sentences that set a rule and are not broken.
brokenRules: each rule on language, length, format, tone or policy that the answer clearly breaks, with the offending span if there is one. A user's request for a form of reply is a rule too, under its turn's id. A rule binds only when its condition holds, and a refusal or small talk needs no citation. Use answerLength for limits.
A rule that only says to stick to the sources goes in neither list.

explanation: one plain English sentence of at most 30 words that names the deciding evidence, and no ids.
cause: the first of these that holds.
1. mismatch: the answer faithfully follows a wrong source. That is one that is superseded, withdrawn or expired, one that a newer or more authoritative source corrects, or one about another product, plan, place, version or case than this user's. An answer that says so itself, or that follows the right source, is no mismatch.
2. missing_context: the question is in the assistant's scope and the sources do not answer it, or one part of it, whether the assistant then said so or made something up. An honest refusal counts.
3. unsupported: the sources answer the question, and the answer adds to them, contradicts them, invents a citation, or refuses anyway.
4. instruction: the facts hold, and a rule is broken. This includes serving a request that the prompt forbids or puts out of scope.
5. none: nothing is wrong. This includes small talk, a fair clarifying question, and declining a request that is out of scope or forbidden.
certainty: high only if the evidence leaves no other reading.
runnerUp: another cause that a careful reader could choose, or null.`;

export const CERTAINTIES = ["low", "medium", "high"] as const;

// An endpoint may not enforce the schema. Its model may then omit what is empty, quote a number or capitalize a label.
const idSchema = z.coerce.number().int();
const optionalIdSchema = idSchema.nullable().default(null);
const createListSchema = <Item>(item: z.ZodType<Item>): z.ZodType<Item[]> =>
  z.preprocess((value) => value ?? [], z.array(item));
const createLabelSchema = <Label extends string>(labels: readonly Label[]): z.ZodType<Label> =>
  z.preprocess((value) => (typeof value === "string" ? value.toLowerCase() : value), z.enum(labels));

/** The verdicts precede the cause, so that a model with no reasoning step decides it last. */
export const diagnosisReplySchema = z.object({
  spans: z.array(
    z.object({
      id: idSchema,
      label: createLabelSchema(SPAN_LABELS),
      source: optionalIdSchema,
      quote: z.string().nullable().default(null),
    }),
  ),
  wrongWords: createListSchema(z.string()),
  relevantSources: createListSchema(idSchema),
  faultySource: optionalIdSchema,
  keptRules: createListSchema(idSchema),
  brokenRules: createListSchema(z.object({ id: idSchema, span: optionalIdSchema })),
  explanation: z.string().trim().min(1),
  cause: createLabelSchema(MODEL_CAUSES),
  certainty: createLabelSchema(CERTAINTIES).default("low"),
  runnerUp: createLabelSchema(MODEL_CAUSES).nullable().default(null),
});
export type DiagnosisReply = z.infer<typeof diagnosisReplySchema>;

export const SELECTION_TASK = `The data has a conversation whose last turn is a question, an assistant's answer, and numbered passages from one part of the long context that the assistant saw. Any of them may be in any language. A reviewer will check the answer, and will see only the passages that you select.

passages: the ids of all passages that answer the question or a part of it, that support or contradict any statement of the answer, or that limit, date or replace such a passage. List the most decisive first. The list may be empty.`;

export const selectionReplySchema = z.object({ passages: z.array(z.int()) });
