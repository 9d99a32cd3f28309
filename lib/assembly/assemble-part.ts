import { hash } from "node:crypto";
import type { Answer, AnswerLocation, LocatedAnswer } from "./answer";
import { assembleAnswer } from "./assemble-answer";
import { CUSTOM_ATTRIBUTES } from "./conventions/custom-attributes";
import { restoreEvidence } from "./exported-evidence";
import { listModelCalls } from "./extraction/find-exchange";
import type { Step } from "./tree/steps";

interface AssembledPart extends Pick<AnswerLocation, "anchorSpanId" | "projects">, Pick<LocatedAnswer, "part"> {
  answer: Omit<Answer, "id">;
}

/** Assembles one result of `splitTrace`. Returns undefined if `steps` contain no answer. */
export function assemblePart(steps: Step[], isComplete: boolean): AssembledPart | undefined {
  const assembled = assembleAnswer(steps, isComplete);
  if (!assembled) return undefined;
  const { attributes, spanId } = steps[0]!.span;
  const evidence = attributes[CUSTOM_ATTRIBUTES.evidence];
  const anchor = steps.find(({ operation }) => operation === "retrieve") ?? listModelCalls(steps)[0] ?? steps[0]!;
  return {
    answer: evidence === undefined ? assembled : restoreEvidence(assembled, evidence, spanId),
    anchorSpanId: anchor.span.spanId,
    projects: [...new Set(steps.map(({ project }) => project))],
  };
}

/** Like `assemblePart`, and sets `part`. */
export function assembleReferencedPart(steps: Step[], isComplete: boolean): AssembledPart | undefined {
  const assembled = assemblePart(steps, isComplete);
  if (!assembled) return undefined;
  const stepIds = steps.map(({ span }) => span.spanId);
  const answerHash = hash("sha1", JSON.stringify(assembled.answer), "base64url");
  return { ...assembled, part: { stepIds, projects: assembled.projects, isComplete, answerHash } };
}
