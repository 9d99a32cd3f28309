/**
 * The state of the local models. Unless it is `ready`, only the lexical diagnoser runs on this node. It is `remote`
 * instead of `off` while another node runs the model.
 */
export type ModelsState =
  | { state: "off" | "remote" | "loading" }
  | { state: "downloading"; percent: number }
  | { state: "ready"; runtime: "cuda" | "native" | "wasm" }
  | { state: "unavailable"; reason: string };

export const areModelsDisabled = (): boolean => process.env.RAGCAUSE_MODELS === "off";

/** Whether queued answers will get a model diagnosis, now or after the models load. */
export function areModelsAvailable({ state }: ModelsState): boolean {
  return state !== "off" && state !== "unavailable";
}

/** Whether the model is diagnosing queued work, on this node or another. */
export function areModelsRunning({ state }: ModelsState): boolean {
  return state === "ready" || state === "remote";
}

export function areModelsStarting({ state }: ModelsState): boolean {
  return state === "downloading" || state === "loading";
}
