import type * as Web from "onnxruntime-web";
import { OnnxGraph } from "./onnx-graph";

export type OnnxRuntime = Pick<typeof Web, "InferenceSession" | "Tensor"> & { isNative: boolean };

/** The native runtime is optional, because it lacks some platforms and its install script can fail. */
export async function loadOnnxRuntime(allowsNative = true): Promise<OnnxRuntime> {
  process.env.ORT_DISABLE_TELEMETRY = "1";
  const native = allowsNative ? ((await import("onnxruntime-node").catch(() => null)) as typeof Web | null) : null;
  const { InferenceSession, Tensor, env } = native ?? (await import("onnxruntime-web"));
  // An error is thrown as well as logged, and a missing CUDA library is normal.
  env.logLevel = "fatal";
  if (!native) env.wasm.numThreads = 1;
  return { InferenceSession, Tensor, isNative: native !== null };
}

/** Whether the CUDA execution provider, its libraries and a device are all present. */
export async function isCudaAvailable({ isNative, InferenceSession }: OnnxRuntime): Promise<boolean> {
  if (!isNative) return false;
  const graph = new OnnxGraph();
  const model = graph.encode(graph.addNode("Abs", [graph.addInput("input", "Float32Array")]));
  try {
    await (await InferenceSession.create(model, { executionProviders: ["cuda"] })).release();
    return true;
  } catch {
    return false;
  }
}
