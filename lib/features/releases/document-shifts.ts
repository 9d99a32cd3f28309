import { computeBinomialCdf } from "@/lib/shared/stats/distributions";
import type { DocumentShift } from "./differences-response";
import type { DocumentName, AnswerSample } from "./answer-samples";
import { mapSides, type Sides } from "./verdicts";

/** The probability of listing any document whose use has not changed. */
const FAMILY_WISE_ALPHA = 0.05;
/** With fewer uses no split is significant, so such documents are not counted as tests. */
const MIN_USE_COUNT = 8;

export function findDocumentShifts(samples: Sides<AnswerSample[]>): DocumentShift[] {
  const { baseline, candidate } = samples;
  if (!baseline.length || !candidate.length) return [];
  const groupUses = (getDocuments: (sample: AnswerSample) => DocumentName[]): Sides<Map<string, DocumentName[]>> =>
    mapSides(samples, (sideSamples) =>
      Map.groupBy(
        sideSamples.flatMap((sample) => [
          ...new Map(getDocuments(sample).map((document) => [document.key, document])).values(),
        ]),
        ({ key }) => key,
      ),
    );
  const kept = groupUses(({ chunks }) => chunks);
  const retrieved = groupUses(({ chunks, dropped }) => [...chunks, ...dropped]);
  const tested = [...new Map([...kept.baseline, ...kept.candidate])]
    .map(([key, [first]]) => ({ key, name: first!.name, ...mapSides(kept, (side) => side.get(key)?.length ?? 0) }))
    .filter((document) => document.baseline + document.candidate >= MIN_USE_COUNT);
  const expectedCandidateShare = candidate.length / (baseline.length + candidate.length);
  return tested
    .flatMap((document): DocumentShift[] => {
      const total = document.baseline + document.candidate;
      const isSignificantlyLow = (count: number, share: number): boolean =>
        computeBinomialCdf(count, total, share) < FAMILY_WISE_ALPHA / 2 / tested.length;
      if (isSignificantlyLow(document.candidate, expectedCandidateShare))
        return [{ ...document, shift: retrieved.candidate.has(document.key) ? "less" : "gone" }];
      if (isSignificantlyLow(document.baseline, 1 - expectedCandidateShare))
        return [{ ...document, shift: retrieved.baseline.has(document.key) ? "more" : "new" }];
      return [];
    })
    .sort((a, b) => Math.abs(b.candidate - b.baseline) - Math.abs(a.candidate - a.baseline));
}
