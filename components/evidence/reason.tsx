"use client";

import type { ReactNode } from "react";
import type { Cause, Claim } from "@/lib/diagnosis/diagnosis";
import { formatCount } from "@/lib/shared/text/format";
import { CAUSE_DISPLAY } from "./causes";
import { type ClaimsProps, useReviewedClaims } from "../review/use-reviewed-claims";

interface Props extends ClaimsProps {
  /** The working cause. */
  cause: Cause | null;
  diagnosis: { cause: Cause; reason: string } | null;
  /** Rendered after the first sentence. */
  spanLink: ReactNode;
  children: ReactNode;
}

function describeFlips(flipped: Claim[], claimCount: number): string {
  const counts = [...Map.groupBy(flipped, ({ verdict }) => verdict)].map(
    ([verdict, { length }]) => `${length} of ${formatCount(claimCount, "claim")} as ${verdict}`,
  );
  return `A reviewer marked ${counts.join(", and ")}.`;
}

/** Explains the answer's cause. A reviewer's cause or claim verdicts take precedence over the diagnosis's reason. */
export function Reason({ cause, diagnosis, spanLink, children, ...claimsProps }: Props): ReactNode {
  const claims = useReviewedClaims(claimsProps);
  const flipped = claims.filter((claim) => claim.flipped);
  const flipsText = flipped.length > 0 ? describeFlips(flipped, claims.length) : null;
  // The reasons of these two causes are statements about claim verdicts.
  const isReasonOutdated = flipsText && (diagnosis?.cause === "none" || diagnosis?.cause === "unsupported");
  const reason = isReasonOutdated ? null : diagnosis?.reason;
  const isOverruled = diagnosis?.cause !== cause;
  return (
    <>
      <p className="text-[0.9375rem] leading-6">
        {isOverruled ? CAUSE_DISPLAY[cause ?? "undiagnosed"].description : reason} {flipsText} {spanLink}
      </p>
      {children}
      {diagnosis && isOverruled && (
        <p className="text-muted">
          The diagnosis was “{CAUSE_DISPLAY[diagnosis.cause].label}”. {reason}
        </p>
      )}
    </>
  );
}
