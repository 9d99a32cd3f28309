import { isGoldMatch } from "../expectation";
import type { CandidateFinding, DiagnosisRule } from "../diagnosis-context";
import { formatChunkName, formatPassageName } from "../wording";
import { getFindingCause } from "../diagnosis";

const PASSING_GRADE = /^(?:correct|relevant|yes|true|1|pass(?:ed)?)$/i;

/** Compares the decisions of the pipeline's grader with the findings of the earlier rules. */
export const findGraderErrors: DiagnosisRule = ({ answer }, earlier) => {
  const spanId = answer.stages.findLast(({ kind }) => kind === "grade")?.spanId;
  const spanPointer = spanId ? { spanId } : {};
  const strongFindings = earlier.filter(({ isWeak }) => !isWeak);
  const findings: CandidateFinding[] = [];

  const rejected = answer.dropped.filter(({ droppedBy }) => droppedBy === "grade");
  const rejectedGoldChunk = rejected.find((chunk) =>
    answer.expected.chunks.some((goldChunk) => isGoldMatch(chunk, goldChunk)),
  );
  const neededChunk =
    rejectedGoldChunk ??
    rejected.find(({ text }) => strongFindings.some(({ pointer }) => pointer.needed?.text === text));
  // A `missing_context.grade` finding already reports the dropped chunk.
  if (neededChunk && !strongFindings.some(({ kind }) => kind === "missing_context.grade")) {
    findings.push({
      kind: "grader_dropped",
      basis: rejectedGoldChunk ? "proven" : "suspected",
      message: `The grader dropped ${formatPassageName(neededChunk)}, which the answer needed; make it less strict, and add this case to its examples.`,
      pointer: { ...spanPointer, needed: { id: neededChunk.id, text: neededChunk.text } },
    });
  }

  const approvedIndexes = answer.chunks.flatMap(({ grade }, chunk) => (PASSING_GRADE.test(grade ?? "") ? chunk : []));
  const mismatchFinding = strongFindings.find(
    ({ kind, pointer }) => getFindingCause({ kind }) === "mismatch" && approvedIndexes.includes(pointer.chunk ?? -1),
  );
  const missingContextFinding = strongFindings.find(
    ({ kind }) => getFindingCause({ kind }) === "missing_context" && kind !== "missing_context.cut",
  );
  const chunk =
    mismatchFinding?.pointer.chunk ?? (missingContextFinding && !neededChunk ? approvedIndexes[0] : undefined);
  if (chunk !== undefined) {
    findings.push({
      kind: "grader_passed",
      basis: (mismatchFinding ?? missingContextFinding)!.basis,
      message: `The grader passed ${formatChunkName(answer, chunk)}, which ${mismatchFinding ? "misled the model; show it each chunk’s title, date and audience" : "does not answer the question; ask it whether a chunk holds the answer, and not whether it is on the topic"}.`,
      pointer: { ...spanPointer, chunk },
    });
  }
  return findings;
};
