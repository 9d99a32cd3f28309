import { createSeededRandom } from "@/lib/shared/stats/random";

/** A seeded source of random choices, so that one seed always gives the same dataset. */
export class Random {
  readonly next: () => number;

  constructor(seed: number) {
    this.next = createSeededRandom(seed);
  }

  hasChance(probability: number): boolean {
    return this.next() < probability;
  }

  /** Returns an integer from 0 to `limit - 1`. */
  drawInteger(limit: number): number {
    return Math.floor(this.next() * limit);
  }

  pickOne<Item>(items: readonly Item[]): Item {
    return items[this.drawInteger(items.length)]!;
  }

  shuffle<Item>(items: Iterable<Item>): Item[] {
    return Array.from(items, (item) => ({ item, key: this.next() }))
      .sort((a, b) => a.key - b.key)
      .map(({ item }) => item);
  }

  /** Returns a function that draws each of `items` once, in random order, and then starts again. */
  createCycle<Item>(items: Item[]): () => Item {
    let remaining: Item[] = [];
    return () => (remaining = remaining.length > 0 ? remaining : this.shuffle(items)).pop()!;
  }
}
