import { getFindingCause, type Finding } from "@/lib/diagnosis/diagnosis";

/** Returns the indexes of the chunks that `mismatch` findings point to. */
export function listFaultyChunkIndexes(findings: Finding[] = []): number[] {
  return findings.flatMap((finding) => (getFindingCause(finding) === "mismatch" ? (finding.pointer.chunk ?? []) : []));
}
