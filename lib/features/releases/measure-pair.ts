import { countAnswersByDimension } from "@/db/counts";
import type { Db } from "@/db/db";
import { selectTurns } from "@/db/release-samples";
import { selectBlindReviews } from "@/db/reviews";
import { selectUsage } from "@/db/select-usage";
import { isOtherModelVersion } from "@/lib/diagnosis/checker-id";
import { getCurrentCheckerId } from "@/lib/pipeline/models/current-checker";
import { estimateDifference } from "@/lib/shared/stats/proportions";
import { UNSET_LABEL } from "@/lib/shared/text/labels";
import { UNDIAGNOSED, LEXICAL_CHECKER } from "@/lib/pipeline/views/filter";
import { estimateVarianceInflation } from "./conversations";
import { describeUnconfirmedRise, buildHeadline, describeOrder, describeUnexplainedVotes } from "./headline";
import { applyLlmSamples, selectLlmSamples } from "./llm-samples";
import { getPairScopes, isWholeReleasePair, type ReleasePair } from "./pair";
import { type RateCell, computeThumbsDownShare, estimateThumbsDownRate, sumAnswers, scaleToPer100 } from "./rates";
import type { ComparisonSide, ReleaseComparison } from "./responses";
import { MAX_SAMPLED_TURNS, sampleInflation } from "./sample-turns";
import { estimateRatesAfterReview, MIX_DIMENSIONS, summarizeCells, type MixCell } from "./summarize-cells";
import { summarizeUsage } from "./summarize-usage";
import { mapSides, mapSidesAsync, computeVerdicts, type Sides } from "./verdicts";

function getPairOrder(pair: ReleasePair, { baseline, candidate }: Sides<MixCell[]>): ReleaseComparison["order"] {
  if (pair.baseline === pair.candidate) return "same";
  const isReversed = baseline[0] && candidate[0] && candidate[0].firstAt < baseline[0].firstAt;
  return isReversed && pair.by !== "route" ? "backward" : "forward";
}

export async function measurePair(db: Db, pair: ReleasePair): Promise<ReleaseComparison> {
  const { project, environment } = pair;
  const scopes = getPairScopes(pair);
  const cells = await mapSidesAsync(scopes, (scope) => countAnswersByDimension(db, scope, [...MIX_DIMENSIONS]));
  const buckets = await mapSidesAsync(scopes, (scope) => selectUsage(db, scope));
  const latest = await mapSidesAsync(scopes, (scope) => selectTurns(db, scope, MAX_SAMPLED_TURNS));
  const turns = pair.baseline === pair.candidate ? latest.baseline : [...latest.baseline, ...latest.candidate];
  // The interval of a rate is the same on every page. That of a change uses the conversations of the two sides, unless
  // retention has deleted them.
  const rateInflation = await sampleInflation(db, { project, environment });
  const inflation = turns.length ? estimateVarianceInflation(turns) : rateInflation;
  const blindReviews = isWholeReleasePair(pair) ? await selectBlindReviews(db, project) : [];
  const localVerdicts = computeVerdicts(cells, inflation, { rateInflation });
  const modelId =
    localVerdicts.checker === LEXICAL_CHECKER ? await getCurrentCheckerId(db, project) : localVerdicts.checkerId;
  const isRechecked = ({ measured, checker }: RateCell): boolean =>
    measured !== UNDIAGNOSED && checker !== LEXICAL_CHECKER && !isOtherModelVersion(checker, modelId);
  const samples = await selectLlmSamples(db, pair);
  const buildSide = (name: keyof typeof cells): ComparisonSide => {
    const reviews = blindReviews.filter(
      (review) => review.release === pair[name] && review.environment === environment,
    );
    const { answers, checker, reviewed, rates, corrected } = summarizeCells(cells[name], reviews, rateInflation);
    return {
      release: pair[name],
      answers,
      diagnosed: sumAnswers(cells[name], ({ measured }) => measured !== UNDIAGNOSED),
      rechecked: sumAnswers(cells[name], isRechecked),
      checker,
      rated: sumAnswers(cells[name], ({ rating }) => rating !== UNSET_LABEL),
      reviewed,
      rates,
      // Reviews are not a random sample, so they cannot correct the rates of the LLM's sample.
      afterReview: samples ? null : estimateRatesAfterReview(cells[name], localVerdicts.checkerId, rateInflation),
      blindReviews: reviews.length,
      corrected,
      usage: summarizeUsage(buckets[name] ?? []),
    };
  };
  const thumbsDownShares = mapSides(cells, (sideCells) => computeThumbsDownShare(sideCells, inflation));
  const {
    value: change,
    low,
    high,
  } = scaleToPer100(estimateDifference(thumbsDownShares.baseline, thumbsDownShares.candidate));
  const sides = { baseline: buildSide("baseline"), candidate: buildSide("candidate") };
  const verdicts = samples ? applyLlmSamples(localVerdicts, samples, inflation) : localVerdicts;
  const thumbsDown = {
    change,
    low,
    high,
    ...mapSides(cells, (sideCells) => estimateThumbsDownRate(sideCells, rateInflation)),
  };
  const order = getPairOrder(pair, cells);
  return {
    sentence:
      buildHeadline(sides, verdicts) +
      describeUnconfirmedRise(verdicts, localVerdicts) +
      describeUnexplainedVotes(verdicts, thumbsDown) +
      describeOrder(pair, order),
    order,
    ...verdicts,
    pair,
    ...sides,
    thumbsDown,
  };
}
