import { hash } from "node:crypto";
import type { Answer } from "@/lib/assembly/answer";
import { type Diagnoser, LLM_CHECKER, type Prediction } from "../diagnoser";
import { decodeReply } from "./decode-reply";
import { buildLlmInput, formatLlmInput, type LlmInput } from "./llm-input";
import { DIAGNOSIS_TASK, diagnosisReplySchema, SELECTION_TASK } from "./llm-prompts";
import { MAX_PASSAGE_LENGTH, measureSources, type RequestJson, selectEvidence } from "./select-evidence";

export interface LlmClient {
  model: string;
  requestJson: RequestJson;
  /** Whether `error`, from `requestJson`, means that the prompt exceeded the context window. */
  isContextError(error: unknown): boolean;
}

/** Increment this when the same answer gets another request, or the same reply another prediction. */
const CODE_VERSION = 1;
const PROMPT_VERSION = hash("sha256", [CODE_VERSION, DIAGNOSIS_TASK, SELECTION_TASK].join()).slice(0, 6);
/** In characters. It fits a context window of 32,000 tokens in most languages. */
const MAX_SOURCES_SIZE = 60_000;

export function getLlmVersion(model: string): string {
  return `${model}@${PROMPT_VERSION}`;
}

/** The context window is unknown, so the size of a request's sources is halved until they fit. */
async function requestPrediction(client: LlmClient, input: LlmInput, maxSize: number): Promise<Prediction> {
  try {
    const evidence = await selectEvidence(client.requestJson, input, maxSize);
    const data = formatLlmInput(input, evidence.sources);
    const reply = await client.requestJson({ task: DIAGNOSIS_TASK, data, schema: diagnosisReplySchema });
    return decodeReply(input, evidence, reply);
  } catch (error) {
    const halfSize = Math.min(maxSize, measureSources(input.sources)) / 2;
    if (!client.isContextError(error) || halfSize < MAX_PASSAGE_LENGTH) throw error;
    return requestPrediction(client, input, halfSize);
  }
}

export function createLlmDiagnoser(client: LlmClient): Diagnoser {
  return {
    name: LLM_CHECKER,
    version: getLlmVersion(client.model),
    predict: (answer) => requestPrediction(client, buildLlmInput(answer), MAX_SOURCES_SIZE),
  };
}

/** Equal for two answers exactly if an LLM gets the same requests for them. */
export function hashLlmInput(answer: Answer): string {
  return hash("sha256", JSON.stringify(buildLlmInput(answer)), "base64url");
}
