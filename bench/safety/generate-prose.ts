import { createSeededRandom } from "@/lib/shared/stats/random";

/**
 * Generates synthetic sentences of about 80 characters, deterministic for `seed`. A few words are frequent and most are
 * rare.
 */
export function generateProse(seed: number, sentenceCount: number): string {
  const random = createSeededRandom(seed);
  const generateWord = (): string =>
    `${Math.floor(20_000 ** random())}7`.replace(/\d/g, (digit) => "balemirosutakinovepu".substr(2 * Number(digit), 2));
  return Array.from({ length: sentenceCount }, () => `The ${Array.from({ length: 10 }, generateWord).join(" ")}.`).join(
    " ",
  );
}
