import { interpretCheckResult, normalizeIdentifier } from "@/lib/assembly/extraction/polarity";
import { CAUSES, isFailure, type Cause } from "@/lib/diagnosis/diagnosis";
import { UNSET_LABEL } from "@/lib/shared/text/labels";
import { UNDIAGNOSED } from "@/lib/pipeline/views/filter";
import { BAD_LABEL, GOOD_LABEL } from "./assess-grader";
import type { GraderSignals } from "./grader-signals";

/** An answer with ground truth: a reviewer's cause, or else its gold chunks and expected route. */
export interface CalibrationCase extends GraderSignals {
  at: number;
  measured: Cause | typeof UNDIAGNOSED;
  wordCause: Cause | typeof UNDIAGNOSED;
  /** The LLM judge's cause, if it judged the answer. */
  judged?: Cause;
  route: string;
  review: { cause: Cause; route: string | null } | null;
}

export interface Grader {
  id: string;
  name: string;
  /** What counts as a flag, and as bad. */
  rule: string;
  /** What it flags, in the plural. Null when it picks among many labels. */
  noun: string | null;
  /** Both methods return null for an answer that is excluded. */
  getPredictedLabel(calibrationCase: CalibrationCase): string | null;
  getActualLabel(calibrationCase: CalibrationCase): string | null;
}

/**
 * For each target, the reviewer's causes that count as `bad` and as `good`. Answers with any other cause are excluded.
 */
const TARGETS = {
  answer: { noun: "answers", bad: CAUSES.filter(isFailure), good: ["none"], means: "the reviewer found any failure" },
  retrieval: {
    noun: "retrievals",
    bad: ["missing_context", "mismatch"],
    good: ["none", "unsupported", "instruction"],
    means: "the reviewer chose missing context, or a wrong or stale chunk",
  },
  support: {
    noun: "answers",
    bad: ["unsupported"],
    good: ["none", "mismatch", "instruction"],
    means: "the reviewer chose an unsupported claim",
  },
  search: {
    noun: "routings",
    bad: ["route"],
    good: ["none", "mismatch", "missing_context", "unsupported", "instruction"],
    means: "the reviewer chose a wrong route",
  },
} satisfies Record<string, { noun: string; bad: Cause[]; good: Cause[]; means: string }>;
type GraderTarget = keyof typeof TARGETS;

const toLabel = (isBad: boolean | null | undefined): string | null =>
  typeof isBad === "boolean" ? (isBad ? BAD_LABEL : GOOD_LABEL) : null;
const negateNullable = (value: boolean | null | undefined): boolean | null =>
  typeof value === "boolean" ? !value : null;

interface BinaryGraderSpec extends Pick<Grader, "id" | "name"> {
  target: GraderTarget;
  when: string;
  flags: (calibrationCase: CalibrationCase) => boolean | null | undefined;
  /** Which chunks it looked at, for comparing with the gold ones. */
  saw?: "retrieved" | "kept";
}

function createBinaryGrader(
  { id, name, target, when, flags, saw = "kept" }: BinaryGraderSpec,
  isAgainstGold: boolean,
): Grader {
  const { noun, bad, good, means }: { noun: string; bad: Cause[]; good: Cause[]; means: string } = TARGETS[target];
  const isActuallyBad = ({ review, gold }: CalibrationCase): boolean | null => {
    if (!review) return target === "retrieval" ? negateNullable(gold?.[saw]) : null;
    return bad.includes(review.cause) || (good.includes(review.cause) ? false : null);
  };
  const rule = `Flags when ${when}. Bad means that ${isAgainstGold ? `no gold chunk was ${saw}` : means}.`;
  return {
    id,
    name,
    noun,
    rule,
    getPredictedLabel: (calibrationCase) => toLabel(flags(calibrationCase)),
    getActualLabel: (calibrationCase) => toLabel(isActuallyBad(calibrationCase)),
  };
}

function inferSignalTarget({ name, stage }: GraderSignals["signals"][number]): GraderTarget {
  if (stage === "route" || /(need|should|must|require)s? (to )?(retriev|search)/.test(normalizeIdentifier(name)))
    return "search";
  if (/support|ground|faithful|hallucinat|is_?sup/i.test(name)) return "support";
  return stage === "grade" || /context|retriev|chunk|document/i.test(name) ? "retrieval" : "answer";
}

/** A score with no pass threshold is split at its median, which is independent of the reviews. */
function buildSignalSpec(name: string, cases: CalibrationCase[]): BinaryGraderSpec {
  const findSignal = (calibrationCase: CalibrationCase): GraderSignals["signals"][number] | undefined =>
    calibrationCase.signals.find((signal) => signal.name === name);
  const signals = cases.flatMap((calibrationCase) => findSignal(calibrationCase) ?? []);
  const base = { id: `signal:${name}`, name, target: inferSignalTarget(signals[0]!) };
  const scores = signals
    .flatMap(({ value, passed }) => (passed === null && typeof value === "number" ? value : []))
    .sort((a, b) => a - b);
  if (scores.length === 0) {
    const failureCondition =
      signals[0]?.stage === "reflect" ? "it fails the last draft, the only one that was reviewed" : "this check fails";
    const when = base.target === "search" ? "it decides not to search" : failureCondition;
    return { ...base, when, flags: (calibrationCase) => negateNullable(findSignal(calibrationCase)?.passed) };
  }
  const threshold = scores.slice(scores.length >> 1).find((score) => score > scores[0]!) ?? scores[0]!;
  const highIsBad = interpretCheckResult(name, true) === false;
  return {
    ...base,
    when: `its score is ${highIsBad ? "at least" : "under"} ${Number(threshold.toPrecision(3))}, a threshold at about the median`,
    flags: (calibrationCase) => {
      const value = findSignal(calibrationCase)?.value;
      return typeof value === "number" ? value < threshold !== highIsBad : null;
    },
  };
}

const CAUSE_GRADER: Grader = {
  id: "cause",
  name: "ragcause: which cause",
  rule: "The cause measured from the answer alone, against the reviewer’s.",
  noun: null,
  getPredictedLabel: ({ measured }) => (measured === UNDIAGNOSED ? null : measured),
  getActualLabel: ({ review }) => (review && review.cause !== "undetermined" ? review.cause : null),
};

const ROUTER_GRADER: Grader = {
  id: "router",
  name: "Router",
  rule: "The route taken, against the one that a reviewer or the case names. A reviewer who does not object agrees.",
  noun: null,
  getPredictedLabel: ({ route }) => (route === UNSET_LABEL ? null : route),
  getActualLabel({ review, route, expectedRoute }) {
    if (!review) return expectedRoute;
    if (review.route) return review.route;
    return review.cause === "route" ? (expectedRoute ?? "(another)") : review.cause === "undetermined" ? null : route;
  },
};

const MAX_SIGNAL_GRADERS = 30;

/**
 * Lists every grader that appears in `cases`. The diagnosis reads gold chunks, so they cannot be used to evaluate it.
 */
export function listGraders(cases: CalibrationCase[], isAgainstGold: boolean): Grader[] {
  const createBuiltInGrader = (id: string, name: string, key: "measured" | "wordCause" | "judged"): Grader => {
    const flags = ({ [key]: cause }: CalibrationCase): boolean | null =>
      !cause || cause === UNDIAGNOSED ? null : isFailure(cause);
    return createBinaryGrader(
      { id, name, target: "answer", when: "it finds a failure in the answer alone", flags },
      isAgainstGold,
    );
  };
  const names = new Set(cases.flatMap(({ signals }) => signals.map(({ name }) => name)));
  const chunkSpec: BinaryGraderSpec = {
    id: "chunks",
    name: "Chunk grades",
    target: "retrieval",
    when: "it accepts none of the chunks",
    flags: ({ acceptedChunk }) => negateNullable(acceptedChunk),
    saw: "retrieved",
  };
  return [
    createBuiltInGrader("diagnosis", "ragcause: good or bad", "measured"),
    CAUSE_GRADER,
    ...(cases.some(({ measured, wordCause }) => measured !== wordCause)
      ? [createBuiltInGrader("words", "ragcause: the word checker alone", "wordCause")]
      : []),
    createBuiltInGrader("judge", "ragcause: the LLM judge", "judged"),
    ...[
      chunkSpec,
      ...[...names]
        .slice(0, MAX_SIGNAL_GRADERS)
        .sort()
        .map((name) => buildSignalSpec(name, cases)),
    ].map((calibrationCase) => createBinaryGrader(calibrationCase, isAgainstGold)),
    ROUTER_GRADER,
  ];
}
