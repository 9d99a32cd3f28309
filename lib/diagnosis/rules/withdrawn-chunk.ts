import type { Answer, Chunk } from "@/lib/assembly/answer";
import type { DiagnosisRule } from "../diagnosis-context";
import { memoizeByChunk } from "../memoize-by-chunk";
import { rulesOutMismatch } from "../relevant-chunks";
import { listGroundedClaims } from "../used-chunks";
import { formatChunkName, quoteText, toRange } from "../wording";
import { getFindingCause } from "../diagnosis";

const STATUS_KEY = /^(?:doc(?:ument)?.?|publi\w+.?)?(?:status|state|lifecycle)$/i;
const EXPIRY_KEY = /^(?:expir(?:es|y|ation)(?:.?(?:at|on|date))?|valid.?(?:until|to))$/i;
const WITHDRAWN = /^(?:retired|superseded|obsolete|outdated|withdrawn)\b/i;
/** Valid tickets and chats also have these statuses, so they count only if another chunk has a `LIVE` status. */
const UNPUBLISHED = /^(?:archived|draft|unpublished)\b/i;
const LIVE = /^(?:published|current|live|active|approved|in.force|effective|final)$/i;

const getPublicationStatus = memoizeByChunk(({ metadata }): { status: string; expiry: string } => {
  const findMetadataText = (keyPattern: RegExp): string => {
    const value = Object.entries(metadata).find(([name]) => keyPattern.test(name))?.[1];
    return typeof value === "string" ? value : "";
  };
  return {
    status: findMetadataText(STATUS_KEY),
    expiry: /^\d{4}-\d\d-\d\d/.exec(findMetadataText(EXPIRY_KEY))?.[0] ?? "",
  };
});

/** The reason that `chunk` was not valid at the time of the answer, or undefined if it was. */
export function describeWithdrawal(chunk: Chunk, { chunks, startedAt }: Answer): string | undefined {
  const { status, expiry } = getPublicationStatus(chunk);
  if (
    WITHDRAWN.test(status) ||
    (UNPUBLISHED.test(status) && chunks.some((other) => LIVE.test(getPublicationStatus(other).status)))
  )
    return `whose status is ${quoteText(status, 30)}`;
  return expiry && expiry < new Date(startedAt / 1000).toISOString().slice(0, 10)
    ? `which expired on ${expiry}`
    : undefined;
}

/** Every chunk that supports a claim is withdrawn or expired, while another retrieved chunk is not. */
export const findWithdrawnChunk: DiagnosisRule = ({ answer, claims, expectation, prediction }, earlier) => {
  const groundedClaims = listGroundedClaims(claims);
  const [claim] = groundedClaims;
  if (!claim || !groundedClaims.every(({ evidence }) => describeWithdrawal(answer.chunks[evidence.chunk]!, answer)))
    return [];
  const { chunk } = claim.evidence;
  if (expectation.agrees || expectation.goldSeen.includes(chunk)) return [];
  if (
    earlier.some((finding) => getFindingCause(finding) === "mismatch") ||
    answer.chunks.every((other) => describeWithdrawal(other, answer))
  )
    return [];
  const message = `The answer follows ${formatChunkName(answer, chunk)}, ${describeWithdrawal(answer.chunks[chunk]!, answer)}; remove it from the index, or filter such chunks out of the search.`;
  // The user may have asked for that text, or the answer may warn of it.
  const isWeak = rulesOutMismatch(prediction);
  return [
    { kind: "mismatch.withdrawn", basis: "suspected", message, pointer: { text: toRange(claim), chunk }, isWeak },
  ];
};
