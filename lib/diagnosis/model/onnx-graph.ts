import protobuf from "protobufjs";

// The fields of onnx.proto that a plain graph needs.
const ModelProto = protobuf
  .parse(
    `syntax = "proto2";
    message Model { optional int64 irVersion = 1; optional Graph graph = 7; repeated Opset opsets = 8; }
    message Opset { optional string domain = 1; optional int64 version = 2; }
    message Graph { repeated Node nodes = 1; optional string name = 2; repeated Tensor constants = 5;
      repeated Value inputs = 11; repeated Value outputs = 12; }
    message Node { repeated string inputs = 1; repeated string outputs = 2; optional string op = 4;
      repeated Attribute attributes = 5; optional string domain = 7; }
    message Attribute { optional string name = 1; optional float f = 2; optional int64 i = 3; repeated int64 ints = 8;
      optional int32 type = 20; }
    message Tensor { repeated int64 dims = 1; optional int32 type = 2; optional string name = 8; optional bytes data = 9; }
    message Value { optional string name = 1; optional Type type = 2; }
    message Type { optional TensorType tensor = 1; }
    message TensorType { optional int32 type = 1; }`,
  )
  .root.lookupType("Model");

const TENSOR_TYPES = { Float32Array: 1, Int8Array: 3, Int32Array: 6, BigInt64Array: 7 };

function encodeAttribute([name, value]: [string, number | number[]]): object {
  if (Array.isArray(value)) return { name, ints: value, type: 7 };
  return Number.isInteger(value) ? { name, i: value, type: 2 } : { name, f: value, type: 1 };
}

/** Writes an ONNX model. Each method returns the name of the value that it adds. */
export class OnnxGraph {
  private readonly nodes: object[] = [];
  private readonly constants: object[] = [];
  private readonly inputs: object[] = [];

  addInput(name: string, type: keyof typeof TENSOR_TYPES): string {
    this.inputs.push({ name, type: { tensor: { type: TENSOR_TYPES[type] } } });
    return name;
  }

  addConstant(values: Float32Array | Int8Array | BigInt64Array, dims = [values.length]): string {
    const name = `c${this.constants.length}`;
    const data = new Uint8Array(values.buffer, values.byteOffset, values.byteLength);
    this.constants.push({ name, dims, data, type: TENSOR_TYPES[values[Symbol.toStringTag]] });
    return name;
  }

  addIntegers(...values: number[]): string {
    return this.addConstant(BigInt64Array.from(values, BigInt));
  }

  /** `op` may start with a domain, as in `com.microsoft.Gelu`. */
  addNode(op: string, inputs: string[], attributes: Record<string, number | number[]> = {}): string {
    const name = `v${this.nodes.length}`;
    const path = op.split(".");
    this.nodes.push({
      op: path.pop(),
      domain: path.join("."),
      inputs,
      outputs: [name],
      attributes: Object.entries(attributes).map(encodeAttribute),
    });
    return name;
  }

  encode(output: string): Uint8Array {
    const { nodes, constants, inputs } = this;
    const outputs = [{ name: output, type: { tensor: { type: TENSOR_TYPES.Float32Array } } }];
    const opsets = [
      { domain: "", version: 17 },
      { domain: "com.microsoft", version: 1 },
    ];
    return ModelProto.encode({
      irVersion: 8,
      opsets,
      graph: { name: "encoder", nodes, constants, inputs, outputs },
    }).finish();
  }
}
