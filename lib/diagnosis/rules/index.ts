import type { DiagnosisRule } from "../diagnosis-context";
import { RISK_RULES } from "../risks";
import { findConflictingChunks } from "./conflicting-chunks";
import { findEmptyRetrieval } from "./describe-missing-context";
import { findCountedViolations } from "./describe-violation";
import { findEmptyReply } from "./empty-reply";
import { findFailedCase } from "./failed-case";
import { findFailedStage } from "./failed-stage";
import { findMissingGoldChunk } from "./gold-missing";
import { findInventedCitation } from "./invented-citation";
import { findMissingEvidence } from "./missing-evidence";
import { findOlderEdition } from "./older-edition";
import { reportPredictedCause } from "./predicted-cause";
import { findSkippedRetrieval } from "./skipped-retrieval";
import { findStopAtToolCall } from "./stopped-at-tool";
import { findWithdrawnChunk } from "./withdrawn-chunk";
import { findWrongChunk } from "./wrong-chunk";
import { findWrongRoute } from "./wrong-route";

/** Findings are ranked by cause. Within a cause, the order here decides, so facts precede the prediction. */
export const DIAGNOSIS_RULES: DiagnosisRule[] = [
  findFailedStage,
  findStopAtToolCall,
  findEmptyReply,
  findWrongRoute,
  findSkippedRetrieval,
  findOlderEdition,
  findWithdrawnChunk,
  findWrongChunk,
  findMissingGoldChunk,
  findEmptyRetrieval,
  findCountedViolations,
  reportPredictedCause,
  findConflictingChunks,
  findInventedCitation,
  findFailedCase,
  findMissingEvidence,
  ...RISK_RULES,
];
