import { hasExplicitId } from "@/lib/assembly/conventions/passages";
import { findFirstValue, isRecord, toNonBlankString } from "@/lib/assembly/conventions/values";
import type { Passage, Chunk, DroppedChunk } from "../answer";
import { extractStepPassages } from "./step-passages";
import { interpretCheckResult } from "../extraction/polarity";
import { isAncestorOrSelf } from "./span-tree";
import { inferStepStage } from "../stage-names";
import { extractStepQuestion } from "../extraction/step-texts";
import { isBefore, sortByExecutionOrder, type Step } from "./steps";

export interface ChunkFlow {
  chunks: Chunk[];
  dropped: DroppedChunk[];
  /** The steps that listed or graded chunks, with the role of each. */
  roles: Map<Step, "retrieve" | "rerank" | "grade">;
  /** The step that first listed each chunk. */
  sources: Map<Chunk, Step>;
}

export function isRejectedByGrader({ grade }: Chunk): boolean {
  return grade === "0" || interpretCheckResult("", grade ?? "") === false;
}

/** A grader's output as a list of `{id, grade}`, perhaps under a key. */
function extractChunkGrades({ output, operation }: Step): [id: string, grade: string][] {
  if (operation !== "evaluate" && operation !== "chain") return [];
  const passages = isRecord(output) ? Object.values(output).find(Array.isArray) : output;
  return (Array.isArray(passages) ? passages : []).filter(isRecord).flatMap((item) => {
    const id = toNonBlankString(item.id ?? item.chunk_id ?? item.chunkId);
    const grade = findFirstValue(item, ["grade", "relevant", "binary_score", "verdict"], (value) =>
      typeof value === "boolean" ? String(value) : toNonBlankString(value),
    );
    return id && grade ? [[id, grade] as [string, string]] : [];
  });
}

/** Replays retrievals, grades and reranks in the order that they finished, up to the answering call. */
export function trackChunks(steps: Step[], call: Step | undefined): ChunkFlow {
  const roles: ChunkFlow["roles"] = new Map();
  const sources: ChunkFlow["sources"] = new Map();
  const dropped = new Map<Chunk, DroppedChunk["droppedBy"]>();
  const results: [Step, Chunk[]][] = [];
  const byText = new Map<string, Chunk>();
  const byId = new Map<string, Chunk>();
  let currentChunks = new Set<Chunk>();

  // Ids are often missing or shared by a document's passages, so a match by text takes precedence.
  const findKnownChunk = ({ id, text }: Passage): Chunk | undefined => {
    const chunkWithSameId = byId.get(id);
    return (
      byText.get(text) ??
      (chunkWithSameId && (!text || !chunkWithSameId.text || chunkWithSameId.text.includes(text))
        ? chunkWithSameId
        : undefined)
    );
  };
  const resolveChunks = (passages: Passage[], step: Step, isRanked: boolean, restoresDropped = true): Chunk[] => {
    const resolvedChunks = new Set<Chunk>();
    return passages.map((passage, i) => {
      let chunk = byId.get(passage.id)?.text === passage.text ? byId.get(passage.id) : findKnownChunk(passage);
      if (!chunk || resolvedChunks.has(chunk)) {
        chunk = { ...passage, retrieved: isRanked ? i + 1 : null, reranked: null, grade: null, inPrompt: null };
        sources.set(chunk, step);
      }
      chunk.text = passage.text || chunk.text;
      if (!hasExplicitId(chunk) && hasExplicitId(passage)) chunk.id = passage.id;
      if (chunk.text) byText.set(chunk.text, chunk);
      byId.set(chunk.id, chunk);
      resolvedChunks.add(chunk);
      if (restoresDropped) dropped.delete(chunk);
      return chunk;
    });
  };

  const modelSteps = steps.filter((step) => step.operation === "model");
  const earlierSteps = steps.filter((step) => step.operation && !(call && isBefore(call, step)));
  for (const step of sortByExecutionOrder(earlierSteps)) {
    for (const [id, grade] of extractChunkGrades(step)) {
      const chunk = byId.get(id);
      if (chunk) chunk.grade = grade;
      if (chunk) roles.set(step, "grade");
    }
    const stepPassages = extractStepPassages(step, call, [...sources.keys()]);
    if (!stepPassages) continue;
    const { outputPassages: passages } = stepPassages;
    const innerResults = results.filter(([other]) => isAncestorOrSelf(step, other));
    // Any span that only lists chunks is normalized as a retrieval. If all of its chunks are already known, its name
    // determines its stage.
    const isSearch =
      step.operation === "retrieve" && (innerResults.length > 0 || !results.length || !passages.every(findKnownChunk));
    const stageFromName = step.operation === "rerank" ? "rerank" : !isSearch && inferStepStage(step);
    const filterStage = stageFromName === "rerank" || stageFromName === "grade" ? stageFromName : undefined;
    // A step with a question and no passage list as input is a search, even if all of its results are already known.
    const hasQuestionInput = !stepPassages.inputPassages && extractStepQuestion(step) !== undefined;
    const isRetrieval =
      step.operation === "retrieve" || step.operation === "tool" || stageFromName === "retrieve" || hasQuestionInput;
    if (!filterStage && !innerResults.length && (isRetrieval || !passages.every(findKnownChunk))) {
      const retrievedChunks = resolveChunks(passages, step, true);
      for (const chunk of retrievedChunks) currentChunks.add(chunk);
      results.push([step, retrievedChunks]);
      roles.set(step, "retrieve");
      continue;
    }

    // A graph node's input is a snapshot of the state, which may contain an earlier search's chunks.
    const recordedInput =
      stepPassages.inputPassages && (step.candidates || filterStage || !innerResults.length)
        ? resolveChunks(stepPassages.inputPassages, step, true, false)
        : undefined;
    const inputChunks =
      recordedInput ??
      (innerResults.length ? [...new Set(innerResults.flatMap(([, chunks]) => chunks))] : [...currentChunks]);
    const outputChunks = resolveChunks(passages, step, false, false);
    const isSameAsOutput = (chunks: Chunk[]): boolean =>
      chunks.length === outputChunks.length && chunks.every((chunk, i) => chunk === outputChunks[i]);
    // Skips a step that forwards a list unchanged, and a wrapper that repeats its child's output.
    const priorResults = filterStage || recordedInput ? innerResults : results;
    if (
      (!filterStage && isSameAsOutput(inputChunks)) ||
      priorResults.some(
        ([other, chunks]) => isSameAsOutput(chunks) && (!filterStage || roles.get(other) !== "retrieve"),
      )
    )
      continue;

    const outputSet = new Set(outputChunks);
    const searchResults = results.filter(([other]) => roles.get(other) === "retrieve");
    const isFusion =
      !filterStage &&
      searchResults.length > 1 &&
      inputChunks.every((chunk) => outputSet.has(chunk)) &&
      !searchResults.some(([, chunks]) => outputChunks.every((chunk) => chunks.includes(chunk)));
    const isOrderPreserved = isSameAsOutput(inputChunks.filter((chunk) => outputSet.has(chunk)));
    const hasCallPerChunk = modelSteps.filter((model) => isAncestorOrSelf(step, model)).length > 1;
    const role = filterStage ?? (isFusion ? "retrieve" : isOrderPreserved && hasCallPerChunk ? "grade" : "rerank");
    for (const chunk of inputChunks) {
      currentChunks.delete(chunk);
      if (!outputSet.has(chunk) && !dropped.has(chunk)) dropped.set(chunk, role === "grade" ? role : "rerank");
    }
    outputChunks.forEach((chunk, i) => {
      currentChunks.delete(chunk);
      dropped.delete(chunk);
      chunk.score = passages[i]?.score ?? chunk.score;
      if (role === "rerank") chunk.reranked = i + 1;
      if (role === "retrieve") chunk.retrieved = i + 1;
    });
    currentChunks = new Set([...currentChunks, ...outputChunks]);
    results.splice(0, results.length, ...results.filter(([other]) => !isAncestorOrSelf(step, other)), [
      step,
      outputChunks,
    ]);
    roles.set(step, role);
  }

  return {
    chunks: [...currentChunks],
    dropped: [...dropped].map(([chunk, droppedBy]) => ({
      ...chunk,
      reranked: null,
      droppedBy: isRejectedByGrader(chunk) ? "grade" : droppedBy,
    })),
    roles,
    sources,
  };
}
