export function sumBy<T>(items: readonly T[], getValue: (item: T) => number): number {
  return items.reduce((sum, item) => sum + getValue(item), 0);
}

/** The value below which `fraction` of `values` lie, or null if `values` is empty. */
export function computeQuantile(values: number[], fraction: number): number | null {
  return values.toSorted((a, b) => a - b)[Math.floor(fraction * values.length)] ?? null;
}
