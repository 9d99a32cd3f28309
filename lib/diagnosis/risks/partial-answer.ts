import { areSimilar } from "../compare-chunks";
import type { DiagnosisRule } from "../diagnosis-context";
import { rankChunks } from "../relevant-chunks";
import { getUsedChunkIndexes } from "../used-chunks";
import { formatChunkName } from "../wording";

const MIN_RELEVANCE = 0.9;

/** The user asked several questions, and the answer uses neither a relevant chunk nor one similar to it. */
export const findPartialAnswer: DiagnosisRule = (context) => {
  const { answer, claims, refusal, raisedCause } = context;
  const usedIndexes = getUsedChunkIndexes(claims);
  const questionCount = answer.question?.match(/[?？؟]+/g)?.length ?? 0;
  if (refusal || raisedCause || usedIndexes.length === 0 || usedIndexes.length >= questionCount) return [];
  const unused = rankChunks(context, "relevanceProbability").find(
    ({ chunk, probability }) =>
      probability >= MIN_RELEVANCE &&
      !usedIndexes.some((used) => areSimilar(answer.chunks[used]!, answer.chunks[chunk]!, 0.4)),
  );
  if (!unused) return [];
  const message = `The answer leaves out a part of the question that ${formatChunkName(answer, unused.chunk)} covers; tell the model to answer every part of a question.`;
  return [{ kind: "partial_answer", basis: "suspected", message, pointer: { chunk: unused.chunk } }];
};
