import {
  type Claim,
  getFindingCause,
  type Diagnosis,
  type FindingPointer,
  type Range,
} from "@/lib/diagnosis/diagnosis";

/** The highlighted parts: a claim or text range of the answer, and a chunk or a passage in it. */
export interface EvidenceFocus {
  claim?: number;
  text?: Range;
  chunk?: number;
  passage?: Range;
}

export function getClaimFocus(claims: Claim[], index: number): EvidenceFocus {
  const evidence = claims[index]?.evidence ?? undefined;
  return { claim: index, chunk: evidence?.chunk, passage: evidence };
}

export function getPointerFocus(claims: Claim[], { text, chunk }: FindingPointer): EvidenceFocus {
  const index = claims.findIndex((claim) =>
    text
      ? claim.start === text.start && claim.end === text.end
      : chunk !== undefined && claim.evidence?.chunk === chunk,
  );
  if (index < 0) return { text, chunk };
  const focus = getClaimFocus(claims, index);
  return chunk === undefined || chunk === focus.chunk ? focus : { claim: index, chunk };
}

/** Returns the target of the first finding, or else the claim with the highest risk. */
export function getInitialFocus({
  claims,
  findings: [finding],
}: Pick<Diagnosis, "claims" | "findings">): EvidenceFocus {
  const pointer = finding && getFindingCause(finding) ? finding.pointer : {};
  if (pointer.text || pointer.chunk !== undefined) return getPointerFocus(claims, pointer);
  if (claims.length === 0) return {};
  const claimRisks = claims.map(({ verdict, risk }) =>
    verdict === "supported" ? 0 : verdict === "unchecked" ? -1 : risk,
  );
  return getClaimFocus(claims, claimRisks.indexOf(Math.max(...claimRisks)));
}
