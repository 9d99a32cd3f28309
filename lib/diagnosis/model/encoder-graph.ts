import { addFloatLinears, addQuantizedLinears } from "./linear-layers";
import { LINEAR_NAMES, type LinearName, type MergeWeights } from "./merge-adapter";
import { OnnxGraph } from "./onnx-graph";
import type { TensorFile } from "./safetensors";

const HEAD_SIZE = 64;
const LAYER_NORM_EPSILON = 1e-7;

/**
 * Builds a DeBERTa-v3 encoder, from the summed embeddings of one text to the adapter's token head.
 * The input `buckets` has the position embedding's row for each pair of tokens.
 */
export async function buildEncoderGraph(
  base: TensorFile,
  adapter: TensorFile,
  mergeWeights: MergeWeights,
  isQuantized: boolean,
): Promise<Uint8Array> {
  const [layerCount, , width] = adapter.getShape("lora_a.0") as [number, number, number];
  const headCount = width / HEAD_SIZE;
  const graph = new OnnxGraph();
  const addBaseTensor = (name: string): string =>
    graph.addConstant(base.readTensor(`deberta.${name}`), base.getShape(`deberta.${name}`));
  const addLayerNorm = (states: string, name: string): string =>
    graph.addNode(
      "LayerNormalization",
      [states, addBaseTensor(`${name}.LayerNorm.weight`), addBaseTensor(`${name}.LayerNorm.bias`)],
      {
        epsilon: LAYER_NORM_EPSILON,
      },
    );
  const splitHeads = (states: string): string =>
    graph.addNode("Transpose", [graph.addNode("Reshape", [states, graph.addIntegers(-1, headCount, HEAD_SIZE)])], {
      perm: [1, 0, 2],
    });
  const scorePairs = (a: string, b: string): string =>
    graph.addNode("com.microsoft.FusedMatMul", [a, b], { transB: 1, alpha: 1 / Math.sqrt(3 * HEAD_SIZE) });

  let states = addLayerNorm(graph.addInput("embeddings", "Float32Array"), "embeddings");
  const positions = addLayerNorm(addBaseTensor("encoder.rel_embeddings.weight"), "encoder");
  const buckets = graph.addInput("buckets", "Int32Array");
  const transposedBuckets = graph.addNode("Transpose", [buckets], { perm: [1, 0] });

  for (let layer = 0; layer < layerCount; layer++) {
    const prefix = `encoder.layer.${layer}`;
    const weights = new Map<LinearName, Float32Array>();
    for (const name of LINEAR_NAMES) weights.set(name, await mergeWeights(layer, name));

    const applyLinears = (input: string, ...names: LinearName[]): string[] =>
      (isQuantized ? addQuantizedLinears : addFloatLinears)(
        graph,
        input,
        names.map((name) => ({ weights: weights.get(name)!, bias: base.readTensor(`deberta.${prefix}.${name}.bias`) })),
      );
    /** The runtime folds this into a constant at load, which it would not do for an 8-bit product. */
    const projectPositions = (name: LinearName): string => {
      const operands = [
        positions,
        graph.addConstant(weights.get(name)!, [width, width]),
        addBaseTensor(`${prefix}.${name}.bias`),
      ];
      return splitHeads(graph.addNode("Gemm", operands, { transB: 1 }));
    };
    const addResidual = (change: string, name: "attention.output" | "output"): string =>
      addLayerNorm(graph.addNode("Add", [states, ...applyLinears(change, `${name}.dense`)]), `${prefix}.${name}`);

    const [queryName, keyName, valueName] = LINEAR_NAMES;
    const projections = [
      ...applyLinears(states, queryName, keyName, valueName).map(splitHeads),
      projectPositions(queryName),
      projectPositions(keyName),
    ];
    // One head at a time, so that its scores stay in the processor's cache.
    const heads = Array.from({ length: headCount }, (_, head) => {
      const index = graph.addConstant(BigInt64Array.of(BigInt(head)), []);
      const [query, key, value, positionQuery, positionKey] = projections.map((projection) =>
        graph.addNode("Gather", [projection, index]),
      );
      const contentToPosition = graph.addNode("GatherElements", [scorePairs(query!, positionKey!), buckets], {
        axis: 1,
      });
      const positionToContent = graph.addNode("GatherElements", [scorePairs(key!, positionQuery!), transposedBuckets], {
        axis: 1,
      });
      const bias = graph.addNode("Add", [
        contentToPosition,
        graph.addNode("Transpose", [positionToContent], { perm: [1, 0] }),
      ]);
      const scores = graph.addNode("Add", [scorePairs(query!, key!), bias]);
      return graph.addNode("MatMul", [graph.addNode("Softmax", [scores]), value!]);
    });
    states = addResidual(graph.addNode("Concat", heads, { axis: 1 }), "attention.output");
    states = addResidual(graph.addNode("com.microsoft.Gelu", applyLinears(states, "intermediate.dense")), "output");
  }
  const head = ["token_head.weight", "token_head.bias"].map((name) =>
    graph.addConstant(adapter.readTensor(name), adapter.getShape(name)),
  );
  return graph.encode(graph.addNode("Gemm", [states, ...head], { transB: 1 }));
}
