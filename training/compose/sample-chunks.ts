import type { Passage } from "@/lib/assembly/answer";
import { type Draft, isTagSupported, listTaggedDocuments } from "./draft";
import { type Application, type CorpusDocument, listDocumentIds } from "./parse-application";
import type { Random } from "./random";

export interface SampledChunks {
  /** In rank order. The id of a chunk of the draft's application is its document's. */
  chunks: Passage[];
  /** The wrong documents among them that the answer follows. */
  faultyIds: string[];
}

const OLD_EDITION = /archiv|supersed|legacy|deprecat|obsolete|withdrawn|retired|previous|former|draft/i;

/** Whether `document` may be an edition of one of `others`, and so cannot be judged wrong without it. */
function isEdition(document: CorpusDocument, others: CorpusDocument[]): boolean {
  const removeDigits = (title: string): string => title.replace(/\d/g, "");
  return (
    OLD_EDITION.test([document.title, ...Object.values(document.metadata)].join()) ||
    others.some(
      ({ title, date }) =>
        removeDigits(title) === removeDigits(document.title) || date.slice(0, 4) !== document.date.slice(0, 4),
    )
  );
}

/** The probability that retrieval misses a needed document. */
function getMissRate({ violatedRuleId, segments }: Draft, followsEdition: boolean): number {
  if (violatedRuleId || followsEdition) return 0;
  if (listTaggedDocuments(segments, "dx").length === 0) return 0.45;
  return segments.some(({ tag }) => tag.startsWith("x")) ? 0.06 : 0.15;
}

function sampleDocumentIds(draft: Draft, random: Random): { ids: string[]; faultyIds: string[]; fillerIds: string[] } {
  const { application, question, segments } = draft;
  const getDocument = (id: string): CorpusDocument => application.documents.get(id)!;
  const sampleIds = (ids: string[], rate: number): string[] => ids.filter(() => random.hasChance(rate));
  const isWrong = (id: string): boolean => question.wrong.includes(id);
  const neededIds = question.needs.flat();
  const taggedIds = [...new Set(listTaggedDocuments(segments, "dx"))];
  const followedIds = segments
    .filter(({ tag }) => tag.startsWith("d") && !isTagSupported(tag, (id) => !isWrong(id)))
    .flatMap(({ tag }) => listDocumentIds(tag).filter(isWrong));
  const editionIds = question.wrong.filter((id) => isEdition(getDocument(id), neededIds.map(getDocument)));

  const missRate = getMissRate(
    draft,
    followedIds.some((id) => editionIds.includes(id)),
  );
  const missedIds = question.needs.length > 0 && random.hasChance(missRate) ? random.pickOne(question.needs) : [];
  const isExcluded = (id: string): boolean =>
    missedIds.some(
      (missed) =>
        missed === id || editionIds.includes(id) || (getDocument(id).title || null) === getDocument(missed).title,
    );
  const fillerIds = random
    .shuffle(application.documents.keys())
    .filter((id) => !isWrong(id) && !isExcluded(id) && !neededIds.includes(id) && !taggedIds.includes(id));
  // Some pipelines pass only the best chunk.
  const isMinimal = question.kind === "needs" && missedIds.length === 0 && random.hasChance(0.15);
  const ids = [
    ...question.needs.map((group) => group.find((id) => taggedIds.includes(id)) ?? random.pickOne(group)),
    ...sampleIds([...new Set(followedIds)], 0.92),
    ...sampleIds(
      taggedIds.filter((id) => !isWrong(id)),
      draft.violatedRuleId ? 1 : 0.97,
    ),
    ...sampleIds(question.wrong, isMinimal ? 0.3 : 0.6),
    ...sampleIds(question.near, isMinimal ? 0 : 0.7),
    ...fillerIds.splice(0, isMinimal ? 0 : random.pickOne([0, 1, 1, 2, 2, 3, 4])),
  ].filter((id) => !isExcluded(id));
  const isUnused = !ids.some((id) => neededIds.includes(id) || taggedIds.includes(id));
  const isEmpty = isUnused && random.hasChance(question.kind === "chat" ? 0.3 : 0.04);
  return {
    ids: isEmpty ? [] : [...new Set(ids)],
    faultyIds: followedIds.filter((id) => ids.includes(id)),
    fillerIds: fillerIds.filter((id) => !ids.includes(id)),
  };
}

/** `otherApplication` supplies unrelated chunks. */
export function sampleChunks(draft: Draft, otherApplication: Application, random: Random): SampledChunks {
  const { application, question, segments } = draft;
  const { ids, faultyIds, fillerIds } = sampleDocumentIds(draft, random);
  const documents = ids.map((id): [string, CorpusDocument] => [id, application.documents.get(id)!]);
  if (ids.length > 0 && random.hasChance(0.12)) {
    const unrelated = random.shuffle(otherApplication.documents).slice(0, 1 + random.drawInteger(7));
    documents.push(...unrelated.map(([id, document]): [string, CorpusDocument] => [`other-${id}`, document]));
  }
  // Metadata can be what makes a document wrong, or what an answer cites.
  const needsMetadata =
    ids.some((id) => question.wrong.includes(id)) ||
    documents.some(([, { title, metadata }]) =>
      [title, ...Object.values(metadata)].some((value) => value && segments.some(({ text }) => text.includes(value))),
    );
  const hasMetadata = needsMetadata || random.hasChance(0.88);
  const sourcePrefix =
    random.hasChance(0.25) && random.pickOne(["https://help.example.com/articles/", "docs/", "kb/pages/", ""]);
  const isPadded = random.hasChance(0.15);

  const chunks = random.shuffle(documents).map(([id, { title, date, metadata, text }]): Passage => {
    const padding = isPadded ? application.documents.get(fillerIds.pop() ?? "")?.text : undefined;
    const slug = title.toLowerCase().replace(/[^\p{L}\d]+/gu, "-") || random.drawInteger(9000);
    const source: Record<string, string> = sourcePrefix === false ? {} : { source: `${sourcePrefix}${slug}` };
    return {
      id,
      text: padding ? random.shuffle([text, padding]).join("\n\n") : text,
      score: null,
      metadata: hasMetadata ? { title, updated: date, ...source, ...metadata } : {},
    };
  });
  return { chunks, faultyIds };
}
