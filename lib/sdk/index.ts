// `ragcause/sdk`. Applications import it, so it may import only `@opentelemetry/api`.
export { sendFeedback, type Feedback, type Server } from "./feedback.js";
export { stage, traceAnswer } from "./stages.js";
export type { AnswerRecorder, Chunk, Labels, Message, StageKind, StageRecorder } from "./stages.js";
