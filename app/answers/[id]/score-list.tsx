"use client";

import type { ReactNode } from "react";
import { type ClaimsProps, useReviewedClaims } from "@/components/review/use-reviewed-claims";
import { scoreFaithfulness } from "@/lib/diagnosis/score-faithfulness";
import type { AnswerScores } from "@/lib/diagnosis/scores";

const SCORES: [key: keyof AnswerScores, name: string, description: string][] = [
  ["faithfulness", "Faithfulness", "Claims that the chunks support"],
  ["answerRelevance", "Answer relevance", "Claims that are about the question"],
  ["contextPrecision", "Context precision", "Useful chunks ranked above the rest"],
  ["contextRecall", "Context recall", "Facts of the reference answer that the chunks contain"],
];

export function ScoreList({ scores, ...claimsProps }: ClaimsProps & { scores: AnswerScores }): ReactNode {
  const claims = useReviewedClaims(claimsProps);
  const hasCorrectedClaims = claims.some(({ flipped }) => flipped);
  return (
    <dl className="grid grid-cols-2 gap-x-6 gap-y-3 px-4 py-3 lg:grid-cols-4">
      {SCORES.map(([key, name, description]) => {
        const isReviewed = hasCorrectedClaims && key === "faithfulness";
        const { value, why } = isReviewed ? scoreFaithfulness(claims) : scores[key];
        return (
          <div key={key}>
            <dt className="caption">{name}</dt>
            <dd className={value === null ? "leading-7 text-muted" : "text-lg leading-7 font-semibold tabular-nums"}>
              {value?.toFixed(2) ?? "Not scored"}
            </dd>
            <dd className="text-xs text-muted">{why ?? (isReviewed ? `${description}, as reviewed` : description)}</dd>
          </div>
        );
      })}
    </dl>
  );
}
