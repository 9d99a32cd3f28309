import type { Claim, Finding } from "../diagnosis";
import type { DiagnosisContext } from "../diagnosis-context";
import { findAnsweringChunk } from "../relevant-chunks";
import { formatChunkName, quoteText, quoteRange, toRange } from "../wording";

const CHUNK_WORDING = { all: "the chunks", none: "no chunk" };
const TOOL_WORDING = { all: "the tools’ results", none: "no tool’s result" };

export function findRiskiestClaim({ badClaims, claims }: DiagnosisContext): Claim | undefined {
  return badClaims[0] ?? claims.filter(({ verdict }) => verdict === "doubtful").sort((a, b) => b.risk - a.risk)[0];
}

export function describeUnsupported(context: DiagnosisContext): Finding | null {
  const { refusal, badClaims, expectation, sources } = context;
  if (!refusal || badClaims.length > 0 || sources.length === 0) return describeClaim(context);
  const goldChunk = expectation.goldSeen[0];
  const chunk = goldChunk ?? findAnsweringChunk(context, 0);
  const source = chunk === null ? "a tool’s result" : formatChunkName(context.answer, chunk);
  return {
    kind: "unsupported.refusal",
    basis: goldChunk === undefined ? "suspected" : "proven",
    message: `The model refused to answer, though ${source} ${goldChunk === undefined ? "seems to hold" : "holds"} the answer; loosen the prompt’s rule on when to refuse.`,
    pointer: { text: toRange(refusal), ...(chunk !== null && { chunk }) },
  };
}

function describeClaim(context: DiagnosisContext): Finding | null {
  const { answer, text, badClaims } = context;
  const claim = findRiskiestClaim(context);
  if (!claim) return null;
  const { evidence, verdict } = claim;
  const { all, none } = answer.chunks.length === 0 && answer.toolResults.length > 0 ? TOOL_WORDING : CHUNK_WORDING;
  const countSuffix = badClaims.length > 1 ? ` (one of ${badClaims.length} such claims)` : "";
  let problem = verdict === "doubtful" ? `which ${all} do not clearly support` : `which ${none} supports${countSuffix}`;
  if (evidence && claim.differs) {
    const passage = answer.chunks[evidence.chunk]!.text.slice(evidence.start, evidence.end);
    problem = `but ${formatChunkName(answer, evidence.chunk)} says ${quoteText(passage, 90)}`;
  }
  return {
    kind: "unsupported.claim",
    basis: "suspected",
    message: `The answer says ${quoteRange(text, claim)}, ${problem}; tell the model to state only what ${all} say.`,
    pointer: { text: toRange(claim), ...(evidence && { chunk: evidence.chunk }) },
  };
}
