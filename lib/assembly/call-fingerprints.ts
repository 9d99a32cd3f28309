import { hash } from "node:crypto";
import type { Span } from "@/lib/ingest/otlp/span";
import { listModelCalls } from "./extraction/find-exchange";
import { extractStepQuestion } from "./extraction/step-texts";
import { buildSteps } from "./tree/steps";

/** Identifies one model call that two libraries both recorded. Times are in microseconds. */
export interface CallFingerprint {
  key: string;
  start: number;
  end: number;
}

/** Two libraries read the clock at different moments, and some only with millisecond precision. */
const CLOCK_TOLERANCE_US = 20_000;

export function listCallFingerprints(spans: Span[]): CallFingerprint[] {
  return listModelCalls(buildSteps(spans)).flatMap((call) => {
    const question = extractStepQuestion(call);
    if (question === undefined) return [];
    const key = hash("sha1", [call.project, question.length, question.slice(-200), call.reply].join("\0")).slice(0, 16);
    return {
      key,
      start: Number(call.span.start / 1000n) - CLOCK_TOLERANCE_US,
      end: Number(call.span.end / 1000n) + CLOCK_TOLERANCE_US,
    };
  });
}

/** Whether `standaloneCall` started during one of `calls` that has the same question and reply. */
export function hasMatchingCall(standaloneCall: CallFingerprint, calls: CallFingerprint[]): boolean {
  const startUs = standaloneCall.start + CLOCK_TOLERANCE_US;
  return calls.some(({ key, start, end }) => key === standaloneCall.key && start <= startUs && startUs <= end);
}
