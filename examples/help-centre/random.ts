import { createHash } from "node:crypto";

export interface SimulationRandom {
  /** Returns a number in [0, 1). */
  next(): number;
  chance(probability: number): boolean;
  pick<T>(items: readonly T[]): T;
  hex(digits: number): string;
}

/** The sequence is deterministic for a given `seed`. */
export function createSimulationRandom(seed: string): SimulationRandom {
  let drawCount = 0;
  const key = createHash("sha256").update(seed).digest("hex");
  const generateHex = (digits: number): string =>
    createHash("sha256").update(`${key}${drawCount++}`).digest("hex").slice(0, digits);
  const generateFloat = (): number => parseInt(generateHex(8), 16) / 2 ** 32;
  return {
    next: generateFloat,
    hex: generateHex,
    chance: (probability) => generateFloat() < probability,
    pick: (items) => items[Math.floor(generateFloat() * items.length)]!,
  };
}
