import { OnnxGraph } from "./onnx-graph";
import type { OnnxRuntime } from "./onnx-runtime";
import type { TensorFile } from "./safetensors";

/** The linear layers of an encoder layer, in the order of the adapter's tensors. */
export const LINEAR_NAMES = [
  "attention.self.query_proj",
  "attention.self.key_proj",
  "attention.self.value_proj",
  "attention.output.dense",
  "intermediate.dense",
  "output.dense",
] as const;
export type LinearName = (typeof LINEAR_NAMES)[number];

/** Resolves to a weight matrix, stored output by input. */
export type MergeWeights = (layer: number, name: LinearName) => Promise<Float32Array>;

/** Returns a function that computes `weight + lora_b @ lora_a`. The runtime does so thirty times as fast as a loop. */
export async function createWeightMerger(
  runtime: OnnxRuntime,
  base: TensorFile,
  adapter: TensorFile,
): Promise<MergeWeights> {
  const graph = new OnnxGraph();
  const inputs = ["b", "a", "weight"].map((name) => graph.addInput(name, "Float32Array"));
  const session = await runtime.InferenceSession.create(graph.encode(graph.addNode("Gemm", inputs)), {
    intraOpNumThreads: 1,
  });
  return async (layer, name) => {
    const weightName = `deberta.encoder.layer.${layer}.${name}.weight`;
    const [a, b] = ["lora_a", "lora_b"].map((prefix) => {
      const tensorName = `${prefix}.${LINEAR_NAMES.indexOf(name)}`;
      return new runtime.Tensor(adapter.readSlice(tensorName, layer), adapter.getShape(tensorName).slice(1));
    });
    const weight = new runtime.Tensor(base.readTensor(weightName), base.getShape(weightName));
    return Object.values(await session.run({ a: a!, b: b!, weight }))[0]!.data as Float32Array;
  };
}
