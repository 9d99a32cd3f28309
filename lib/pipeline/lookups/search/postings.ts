/** What one entry costs in memory, counted in postings of about 10 bytes. */
const MEMORY_COST = { key: 7, term: 14 };

/** An inverted index from terms to passages. It stores their keys and no texts. */
export class Postings {
  readonly #keys: string[] = [];
  readonly #holders = new Map<string, number[]>();
  /** The estimated memory use, in postings. */
  memoryCost = 0;

  get size(): number {
    return this.#keys.length;
  }

  add(key: string, terms: string[]): void {
    const passageIndex = this.#keys.push(key) - 1;
    this.memoryCost += MEMORY_COST.key;
    for (const term of terms) {
      const postingList = this.#holders.get(term);
      if (postingList?.at(-1) === passageIndex) continue;
      if (postingList) postingList.push(passageIndex);
      // The copy releases the text that the term was sliced from.
      else this.#holders.set(structuredClone(term), [passageIndex]);
      this.memoryCost += postingList ? 1 : MEMORY_COST.term;
    }
  }

  count(term: string): number {
    return this.#holders.get(term)?.length ?? 0;
  }

  /**
   * Returns the keys of the `limit` passages with the highest sum of term `weights`, if that sum is at least
   * `minScore`.
   */
  findTopKeys(weights: Map<string, number>, minScore: number, limit: number): string[] {
    const scores = new Float32Array(this.size);
    const matches: number[] = [];
    for (const [term, weight] of weights) {
      for (const passageIndex of this.#holders.get(term) ?? []) {
        const previousScore = scores[passageIndex]!;
        scores[passageIndex] = previousScore + weight;
        if (previousScore < minScore && scores[passageIndex] >= minScore) matches.push(passageIndex);
      }
    }
    matches.sort((a, b) => scores[b]! - scores[a]!);
    return matches.slice(0, limit).map((passageIndex) => this.#keys[passageIndex]!);
  }
}
