import type { OnnxGraph } from "./onnx-graph";

export interface LinearLayer {
  /** Stored output by input. */
  weights: Float32Array;
  bias: Float32Array;
}

/** Larger weights can overflow the 16-bit sums of AVX2. */
const MAX_QUANTIZED_WEIGHT = 63;

/** Converts a matrix stored output by input to small integers stored input by output, with a scale for each output. */
function quantizeWeights(matrix: Float32Array, outputSize: number): { values: Int8Array; scales: Float32Array } {
  const inputSize = matrix.length / outputSize;
  const values = new Int8Array(matrix.length);
  const scales = new Float32Array(outputSize).map((_, output) => {
    const row = matrix.subarray(output * inputSize, (output + 1) * inputSize);
    let peak = 1e-12;
    for (let i = 0; i < inputSize; i++) peak = Math.max(peak, Math.abs(row[i]!));
    const scale = peak / MAX_QUANTIZED_WEIGHT;
    for (let i = 0; i < inputSize; i++) values[i * outputSize + output] = Math.floor(row[i]! / scale + 0.5);
    return scale;
  });
  return { values, scales };
}

/**
 * Applies each of `layers` to `input`, with 8-bit weights. Each token is scaled by its own maximum, so that one outlier
 * does not reduce the precision of the others.
 */
export function addQuantizedLinears(graph: OnnxGraph, input: string, layers: LinearLayer[]): string[] {
  const peak = graph.addNode("ReduceMax", [graph.addNode("Abs", [input])], { axes: [1] });
  const scaled = graph.addNode("Div", [input, peak]);
  return layers.map(({ weights, bias }) => {
    const { values, scales } = quantizeWeights(weights, bias.length);
    const matrix = graph.addConstant(values, [weights.length / bias.length, bias.length]);
    const product = graph.addNode("com.microsoft.DynamicQuantizeMatMul", [scaled, matrix, graph.addConstant(scales)]);
    return graph.addNode("Add", [graph.addNode("Mul", [product, peak]), graph.addConstant(bias)]);
  });
}

/** Like `addQuantizedLinears` with 32-bit weights, for a GPU, which has no kernel for the 8-bit product. */
export function addFloatLinears(graph: OnnxGraph, input: string, layers: LinearLayer[]): string[] {
  return layers.map(({ weights, bias }) => {
    const matrix = graph.addConstant(weights, [bias.length, weights.length / bias.length]);
    return graph.addNode("Gemm", [input, matrix, graph.addConstant(bias)], { transB: 1 });
  });
}
