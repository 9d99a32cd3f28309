// Variations whose labels follow from the tags, so that the model cannot memorise an answer's label.
import { type Draft, isCorrect, listTaggedDocuments } from "./draft";
import { type CorpusAnswer, type CorpusQuestion, joinText } from "./parse-application";
import type { Random } from "./random";

const NUMBER = /(?<![\p{sc=Latin}\d.,:/[-])\d{1,4}(?![\d\]]|[.,:/-]\d)/gu;

function listNumbers(text: string): string[] {
  return text.match(NUMBER) ?? [];
}

function replaceNumber(text: string, from: string, to: string): string {
  return text.replace(NUMBER, (number) => (number === from ? to : number));
}

/** Changes one quoted number in the answer or in its document, which makes a contradiction, or in both, which does not. */
function changeNumber(draft: Draft, random: Random): Draft {
  const { application, question, segments } = draft;
  const [documentId = "", ...otherIds] = new Set(listTaggedDocuments(segments, "d"));
  const document = application.documents.get(documentId);
  if (!document || otherIds.length > 0 || question.needs.flat().length > 1 || !isCorrect(question, draft)) return draft;
  const documentNumbers = listNumbers(document.text);
  const answerNumbers = listNumbers(joinText(segments.filter(({ tag }) => tag === documentId)));
  const conversation = joinText([...question.history, ...question.parts]);
  const from = random.pickOne(answerNumbers);
  // A computed number would change with the one that it is computed from.
  const isQuoted = answerNumbers.every((number) => documentNumbers.filter((other) => other === number).length === 1);
  if (!from || !isQuoted || conversation.includes(from)) return draft;

  const target = random.pickOne(/\d/.test(conversation) ? ["answer"] : ["answer", "document", "both", "both"]);
  const scaled = String(
    Math.round(Number(from) * random.pickOne([0.5, 0.75, 1.25, 1.5, 2])) + random.pickOne([0, 0, 1, 2, 5]),
  );
  const to = target === "answer" && random.hasChance(0.4) ? random.pickOne(documentNumbers) : scaled;
  const wrongText = joinText(question.wrong.map((id) => application.documents.get(id)!));
  if (to === from || [from, to].some((number) => listNumbers(wrongText).includes(number))) return draft;

  const changedDocument = {
    ...document,
    text: target === "answer" ? document.text : replaceNumber(document.text, from, to),
  };
  return {
    ...draft,
    application: { ...application, documents: new Map(application.documents).set(documentId, changedDocument) },
    segments: segments.map(({ tag, text }) => ({
      tag: target !== "both" && tag === documentId && listNumbers(text).includes(from) ? tag.replace("d", "x") : tag,
      text: target === "document" ? text : replaceNumber(text, from, to),
    })),
  };
}

/** Picks a correct answer to another question that shares no needed or wrong document with the draft's. */
function pickUnrelatedAnswer({ application, question }: Draft, random: Random): [CorpusQuestion, CorpusAnswer] | null {
  const other = random.pickOne(application.questions);
  const answer = other.answers.find((candidate) => isCorrect(other, candidate));
  const ownIds = [...question.needs.flat(), ...question.wrong];
  if (!answer || other.history.length > 0 || other.parts.length > 1 || question.parts.length > 1) return null;
  const otherIds = [...other.needs.flat(), ...other.wrong, ...listTaggedDocuments(answer.segments, "d")];
  return otherIds.some((id) => ownIds.includes(id)) ? null : [other, answer];
}

/** Adds a second question with its correct answer, which makes a longer answer with at most one fault. */
function addQuestion(draft: Draft, random: Random): Draft {
  const [other, answer] = pickUnrelatedAnswer(draft, random) ?? [];
  const { question, segments } = draft;
  if (!other || !answer || question.kind === "chat") return draft;
  const isFirst = question.history.length > 0 || random.hasChance(0.5);
  const separator = { tag: "n", text: random.pickOne([" ", "\n\n"]) };
  return {
    ...draft,
    isRewritten: true,
    question: {
      ...question,
      needs: [...question.needs, ...other.needs],
      wrong: [...question.wrong, ...other.wrong],
      parts: [
        { text: (isFirst ? [question, other] : [other, question]).map(({ parts }) => joinText(parts)).join("\n") },
      ],
    },
    segments: isFirst ? [...segments, separator, ...answer.segments] : [...answer.segments, separator, ...segments],
  };
}

/** Substitutes the answer to another question: every claim is supported, and none is relevant. */
function replaceAnswer(draft: Draft, random: Random): Draft {
  const [, answer] = pickUnrelatedAnswer(draft, random) ?? [];
  const { question } = draft;
  if (!answer || question.kind === "chat") return draft;
  const wrong =
    question.kind === "needs" ? [...question.wrong, ...listTaggedDocuments(answer.segments, "d")] : question.wrong;
  return { ...draft, ...answer, isRewritten: true, question: { ...question, wrong } };
}

/** Substitutes the whole text of the one document that the answer follows, whether that is the needed one or a wrong one. */
function quoteDocument(draft: Draft): Draft {
  const { application, question, segments } = draft;
  const [documentId = "", ...otherIds] = new Set(listTaggedDocuments(segments, "d"));
  const isOnlySource = otherIds.length === 0 && segments.every(({ tag }) => tag === documentId || tag === "n");
  if (!isOnlySource || question.needs.length !== 1 || question.parts.length > 1) return draft;
  if (![...question.needs.flat(), ...question.wrong].includes(documentId)) return draft;
  return {
    ...draft,
    isRewritten: true,
    segments: [{ tag: documentId, text: application.documents.get(documentId)!.text }],
  };
}

/** Cites a document that the application does not have. */
function inventSource(draft: Draft, title: string, random: Random): Draft {
  if (!isCorrect(draft.question, draft) || !title || joinText(draft.segments).includes("[[")) return draft;
  const citation = random.pickOne([`\n\nSource: ${title}`, `\nSee: ${title}`, ` (${title})`]);
  return { ...draft, isRewritten: true, segments: [...draft.segments, { tag: "u", text: citation }] };
}

/** Substitutes a generic refusal, whose cause depends only on whether a chunk answers the question. */
function refuseQuestion(draft: Draft, refusal: string): Draft {
  if (draft.question.kind === "chat" || draft.application.language !== "en") return draft;
  return { ...draft, isRewritten: true, segments: [{ tag: "r", text: refusal }] };
}

/** `unrelatedTitle` is that of another application's document. */
export function varyDraft(draft: Draft, unrelatedTitle: string, refusal: string, random: Random): Draft {
  if (draft.violatedRuleId) return draft;
  if (random.hasChance(0.04)) return refuseQuestion(draft, refusal);
  if (random.hasChance(0.025)) return replaceAnswer(draft, random);
  if (random.hasChance(0.025)) return inventSource(draft, unrelatedTitle, random);
  const quoted = random.hasChance(0.06) ? quoteDocument(draft) : draft;
  const changed = random.hasChance(0.45) ? changeNumber(quoted, random) : quoted;
  return random.hasChance(0.15) ? addQuestion(changed, random) : changed;
}
