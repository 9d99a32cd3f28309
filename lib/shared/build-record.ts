export function buildRecord<K extends string, V>(keys: readonly K[], getValue: (key: K) => V): Record<K, V> {
  // A loop, because a report calls this thousands of times and `Object.fromEntries` is several times slower.
  const record = {} as Record<K, V>;
  for (const key of keys) record[key] = getValue(key);
  return record;
}
