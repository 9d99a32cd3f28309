import type { ReactNode } from "react";
import type { Corrections } from "@/lib/diagnosis/review";

/** Lists a review's corrections. Overridden claim verdicts are shown in the answer text instead. */
export function CorrectionList({
  corrections: { answer, route, passage, passageId },
}: {
  corrections: Corrections;
}): ReactNode {
  return Object.entries({
    "Correct answer": answer,
    "Correct route": route,
    "Expected passage": passage ?? passageId,
  }).map(
    ([name, value]) =>
      value && (
        <p key={name}>
          <span className="text-muted">{name}:</span> <bdi className="verbatim">{value}</bdi>
        </p>
      ),
  );
}
