import type { DiagnosisRule } from "../diagnosis-context";
import { findContextBloat, findLostInMiddle } from "./context-size";
import { findTruncatedAnswer } from "./cut-off";
import { findDuplicateChunks } from "./duplicate-chunks";
import { findGraderErrors } from "./grader-errors";
import { findInjectedInstruction } from "./injected-instruction";
import { findRetrievalThrash, findToolStorm } from "./loops";
import { findPartialAnswer } from "./partial-answer";
import { findReplacedReply } from "./replaced-reply";
import { findSplitChunk } from "./split-chunk";
import { findWrongCitation } from "./wrong-citation";

/**
 * The rules for findings that are not causes, by descending severity. Such findings do not flag an answer or count in
 * the failure mix.
 */
export const RISK_RULES: DiagnosisRule[] = [
  findTruncatedAnswer,
  findReplacedReply,
  findPartialAnswer,
  findInjectedInstruction,
  findWrongCitation,
  findGraderErrors,
  findLostInMiddle,
  findSplitChunk,
  findRetrievalThrash,
  findToolStorm,
  findDuplicateChunks,
  findContextBloat,
];
