import { OnnxGraph } from "./onnx-graph";
import { addQuantizedLinears } from "./linear-layers";
import type { TensorFile } from "./safetensors";

const LAYER_COUNT = 6;
const HEAD_COUNT = 12;
const HEAD_SIZE = 32;
const LAYER_NORM_EPSILON = 1e-12;

/** Builds an XLM-RoBERTa encoder with 8-bit weights, from the summed embeddings of one text to its first token's state. */
export function buildEmbedderGraph(tensors: TensorFile): Uint8Array {
  const graph = new OnnxGraph();
  const addLayerNorm = (input: string, name: string): string => {
    const parameters = ["weight", "bias"].map((part) =>
      graph.addConstant(tensors.readTensor(`${name}.LayerNorm.${part}`)),
    );
    return graph.addNode("LayerNormalization", [input, ...parameters], { epsilon: LAYER_NORM_EPSILON });
  };
  const applyLinears = (input: string, ...names: string[]): string[] =>
    addQuantizedLinears(
      graph,
      input,
      names.map((name) => ({
        weights: tensors.readTensor(`${name}.weight`),
        bias: tensors.readTensor(`${name}.bias`),
      })),
    );
  const reshapeTensor = (input: string, ...shape: number[]): string =>
    graph.addNode("Reshape", [input, graph.addIntegers(...shape)]);
  const swapAxes = (input: string): string => graph.addNode("Transpose", [input], { perm: [1, 0, 2] });

  let states = addLayerNorm(graph.addInput("embeddings", "Float32Array"), "embeddings");
  const addResidual = (input: string, name: string): string =>
    addLayerNorm(graph.addNode("Add", [states, ...applyLinears(input, `${name}.dense`)]), name);
  for (let layer = 0; layer < LAYER_COUNT; layer++) {
    const prefix = `encoder.layer.${layer}`;
    const [query, key, value] = applyLinears(
      states,
      ...["query", "key", "value"].map((name) => `${prefix}.attention.self.${name}`),
    ).map((projection) => swapAxes(reshapeTensor(projection, -1, HEAD_COUNT, HEAD_SIZE)));
    const scores = graph.addNode("com.microsoft.FusedMatMul", [query!, key!], {
      transB: 1,
      alpha: 1 / Math.sqrt(HEAD_SIZE),
    });
    const heads = graph.addNode("MatMul", [graph.addNode("Softmax", [scores]), value!]);
    states = addResidual(reshapeTensor(swapAxes(heads), -1, HEAD_COUNT * HEAD_SIZE), `${prefix}.attention.output`);
    const hidden = graph.addNode("com.microsoft.Gelu", applyLinears(states, `${prefix}.intermediate.dense`));
    states = addResidual(hidden, `${prefix}.output`);
  }
  return graph.encode(graph.addNode("Gather", [states, graph.addIntegers(0)]));
}
