import type { Db } from "@/db/db";
import type { SampledAnswerRow } from "@/db/release-samples";
import { isFailure, type Cause } from "@/lib/diagnosis/diagnosis";
import { UNDIAGNOSED } from "@/lib/pipeline/views/filter";
import type { SameQuestions } from "./differences-response";
import { getMeasuredCause } from "./rates";
import { loadAnswerSample } from "./answer-samples";
import { mapSides, mapSidesAsync, type Sides, type ReleaseVerdicts } from "./verdicts";

const MAX_EXAMPLES = 6;

export async function compareSameQuestions(
  db: Db,
  rows: Sides<SampledAnswerRow[]>,
  verdicts: ReleaseVerdicts,
): Promise<SameQuestions> {
  const latest = mapSides(rows, (side) => {
    const entries = side.flatMap((row) => {
      const cause = getMeasuredCause(verdicts.checkerId, row);
      const words = row.question?.toLowerCase().match(/[\p{L}\p{M}\p{N}]+/gu);
      return words && cause && cause !== UNDIAGNOSED ? [[words.join(" "), { row, cause }] as const] : [];
    });
    return new Map(entries.reverse());
  });
  const pairs = [...latest.candidate].flatMap(([key, candidate]) => {
    const baseline = latest.baseline.get(key);
    return baseline ? { baseline, candidate } : [];
  });
  const changes: Partial<Record<Cause, { verdict: string }>> = verdicts.causes;
  // Those that show the verdict come first, and then any whose cause changed.
  const getExamplePriority = ({ baseline, candidate }: (typeof pairs)[number]): number => {
    if (baseline.cause === candidate.cause) return 0;
    if (changes[candidate.cause]?.verdict === "worse") return baseline.cause === "none" ? 5 : 4;
    if (changes[baseline.cause]?.verdict === "better") return 3;
    return baseline.cause === "none" ? 2 : 1;
  };
  const examples: SameQuestions["examples"] = [];
  const changed = pairs.filter(getExamplePriority);
  for (const pair of (changed.length ? changed : pairs)
    .toSorted((a, b) => getExamplePriority(b) - getExamplePriority(a))
    .slice(0, MAX_EXAMPLES)) {
    const sides = await mapSidesAsync(pair, async ({ row, cause }) => ({
      id: row.id,
      cause,
      text: (await loadAnswerSample(db, row))?.text ?? "",
    }));
    examples.push({ question: pair.candidate.row.question ?? "", ...sides });
  }
  return {
    shared: pairs.length,
    broke: pairs.filter(({ baseline, candidate }) => baseline.cause === "none" && isFailure(candidate.cause)).length,
    mended: pairs.filter(({ baseline, candidate }) => isFailure(baseline.cause) && candidate.cause === "none").length,
    examples,
  };
}
