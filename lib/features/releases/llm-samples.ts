import { countAnswersByDimension } from "@/db/counts";
import type { Db } from "@/db/db";
import { selectJudge } from "@/db/judge";
import { readSetting } from "@/db/project-settings";
import { type LlmSampleRow, type ReleaseScope, type SampledAnswerRow, selectLlmSample } from "@/db/release-samples";
import { isSampleDone } from "@/lib/pipeline/judge/backlog";
import { judgeSetting } from "@/lib/pipeline/judge/judge-setting";
import { LLM_CHECKER } from "@/lib/diagnosis/diagnoser";
import { buildRecord } from "@/lib/shared/build-record";
import { FAILURE_MIX_CAUSES } from "@/lib/diagnosis/diagnosis";
import { UNDIAGNOSED, LEXICAL_CHECKER } from "@/lib/pipeline/views/filter";
import type { VarianceInflation } from "./conversations";
import { type ReleasePair, getPairScopes, isWholeReleasePair } from "./pair";
import { type RateCell, sumAnswers } from "./rates";
import {
  mapSides,
  combineVerdicts,
  mapSidesAsync,
  computeVerdicts,
  SIDES,
  type Sides,
  type TestedCause,
  type ReleaseVerdicts,
} from "./verdicts";

export interface LlmSamples {
  version: string;
  /** With the LLM as `checker`, and its cause as `measured`. An answer that it skipped is `undetermined`. */
  rows: Sides<SampledAnswerRow[]>;
  /** The number of diagnosed answers that each sample represents. */
  populations: Sides<number>;
}

/** A smaller sample is used only if it is the whole release. */
const MIN_SAMPLE_SIZE = 100;
const MIN_JUDGED_SHARE = 0.8;

async function selectCandidates(
  db: Db,
  { route, ...release }: ReleaseScope,
  sampleSize: number,
): Promise<{ rows: LlmSampleRow[]; population: number }> {
  const counts = await countAnswersByDimension(db, { ...release, route }, ["measured"]);
  const hasExpired =
    sumAnswers(await countAnswersByDimension(db, { ...release, route, expired: false }, [])) < sumAnswers(counts);
  const sample = await selectLlmSample(db, release, sampleSize);
  // Retention keeps old answers only if they were reviewed, and those are no random sample.
  const startTime = hasExpired ? Math.min(...sample.flatMap(({ reviewed, at }) => (reviewed ? [] : at))) : 0;
  return {
    rows: sample.filter(
      (row) => row.at >= startTime && row.measured !== UNDIAGNOSED && row.route === (route ?? row.route),
    ),
    population: sumAnswers(counts, ({ measured }) => measured !== UNDIAGNOSED),
  };
}

/** The two releases' random samples, or null unless one model and prompt version has diagnosed enough of both. */
export async function selectLlmSamples(db: Db, pair: ReleasePair): Promise<LlmSamples | null> {
  // The samples are drawn from whole releases, and only their routes are known.
  if (!isWholeReleasePair({ ...pair, route: undefined })) return null;
  // Most projects have no LLM, and drawing a sample reads an index of the release.
  if (!(await selectJudge(db, pair.project)).succeededAt) return null;
  const { releaseSampleSize } = await readSetting(db, pair.project, judgeSetting);
  const candidates = await mapSidesAsync(getPairScopes(pair), (scope) =>
    selectCandidates(db, scope, releaseSampleSize),
  );
  const isSufficient = (version: string): boolean =>
    SIDES.every((side) => {
      const { rows, population } = candidates[side];
      const judgedCount = rows.filter((row) => isSampleDone(row, version) && row.judgement!.cause).length;
      return rows.length >= Math.min(MIN_SAMPLE_SIZE, population || 1) && judgedCount >= MIN_JUDGED_SHARE * rows.length;
    });
  const versions = new Set(candidates.candidate.rows.flatMap(({ judgement }) => judgement?.version ?? []));
  const version = [...versions].find(isSufficient);
  if (!version) return null;
  return {
    version,
    rows: mapSides(candidates, ({ rows }) =>
      rows
        .filter((row) => isSampleDone(row, version))
        .map((row) => ({ ...row, checker: LLM_CHECKER, measured: row.judgement!.cause ?? "undetermined" })),
    ),
    populations: mapSides(candidates, ({ population }) => population),
  };
}

/** One stratum: the sample, and the rest of the release as answers that the LLM has not checked. */
function buildCells(rows: SampledAnswerRow[], population: number): RateCell[] {
  const labels = { wordCause: "none", heard: false, rating: "" } as const;
  return [
    ...rows.map(({ measured }) => ({ ...labels, answers: 1, checker: LLM_CHECKER, measured })),
    { ...labels, answers: Math.max(0, population - rows.length), checker: LEXICAL_CHECKER, measured: "none" },
  ];
}

/** Replaces the verdicts on the four causes of the mix. The others are facts of the trace, counted on all answers. */
export function applyLlmSamples(
  local: ReleaseVerdicts,
  { version, rows, populations }: LlmSamples,
  inflation: VarianceInflation,
): ReleaseVerdicts {
  const cells = {
    baseline: buildCells(rows.baseline, populations.baseline),
    candidate: buildCells(rows.candidate, populations.candidate),
  };
  const sampled = computeVerdicts(cells, (cause) => inflation(cause, local.checkerId), { checker: LLM_CHECKER });
  // More traffic does not enlarge a sample, so `moreAnswers` does not apply.
  const causes = {
    ...local.causes,
    ...buildRecord(FAILURE_MIX_CAUSES, (cause) => ({ ...sampled.causes[cause], moreAnswers: null })),
  };
  const sampleSizes = mapSides(rows, ({ length }) => length);
  return {
    verdict: combineVerdicts(causes),
    checker: LLM_CHECKER,
    checkerId: LLM_CHECKER,
    causes,
    llm: { version, sampleSizes, localChecker: local.checkerId },
  };
}

export function getCauseChecker({ checkerId, llm }: ReleaseVerdicts, cause: TestedCause): string {
  return llm && !FAILURE_MIX_CAUSES.some((mixCause) => mixCause === cause) ? llm.localChecker : checkerId;
}
