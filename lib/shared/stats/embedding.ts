/** A vector of 8-bit integers in base64. Only its direction has a meaning. */
export type Embedding = string;

export function quantizeEmbedding(values: Float32Array): Embedding {
  const scale = 127 / Math.max(...values.map(Math.abs));
  return Buffer.from(Int8Array.from(values, (value) => Math.round(scale * value)).buffer).toString("base64");
}

export function decodeEmbedding(embedding: Embedding): Int8Array {
  return new Int8Array(Buffer.from(embedding, "base64"));
}

export function normalizeVector(values: Float32Array): Float32Array {
  const norm = Math.hypot(...values);
  return values.map((value) => value / norm);
}

/** The dot product of two results is their cosine similarity. */
export function toUnitVector(embedding: Embedding): Float32Array {
  return normalizeVector(new Float32Array(decodeEmbedding(embedding)));
}

/** Returns `a + weight * b`. */
export function addVectors(a: Float32Array, b: Float32Array, weight = 1): Float32Array {
  return a.map((value, index) => value + weight * b[index]!);
}
