export type RandomSource = () => number;

export const generateIntBelow = (random: RandomSource, limit: number): number => Math.floor(random() * limit);
export const pickRandomItem = <T>(random: RandomSource, items: readonly T[]): T =>
  items[generateIntBelow(random, items.length)] as T;

const TEXT_FRAGMENTS = [
  ...Array.from("\"'`\\[]{}(),;:=|*_#<>@+-./ \t\r\n\0\u00a0\ufeff\ud800\u202e😀語İß0"),
  ..."null None NaN -1 1e999 9007199254740993 __proto__ constructor \\u0000 \\ud800 \\x \\U00110000 [1] ``` Document(a=".split(
    " ",
  ),
  ..."<think> 2024-13-45 12:61 $1,000.50 sk- eyJ :// password= a@b.cd +44".split(" "),
  "Bearer ",
  "Answer in ",
  "at most 3 ",
  "Sources: ",
  "I don't know, but ",
];
const REPLACEMENT_VALUES = [
  null,
  true,
  0,
  -1,
  1.5,
  1e21,
  "",
  " ",
  [],
  {},
  [null],
  [[]],
  { role: 1 },
  { content: [null] },
  "[]",
  "{}",
];

/** Applies one to four random edits to `input`. An occasional 10,000-fold repeat exposes superlinear work. */
export function mutateText(random: RandomSource, input: string): string {
  let text = input;
  for (let edits = 1 + generateIntBelow(random, 4); edits--;) {
    const offset = generateIntBelow(random, text.length + 1);
    const end = offset + generateIntBelow(random, 20);
    const fragment = random() < 0.7 ? pickRandomItem(random, TEXT_FRAGMENTS) : text.substring(offset, end);
    const randomValue = random();
    if (randomValue < 0.05) text = text.slice(0, offset);
    else
      text =
        text.slice(0, offset) +
        fragment.repeat(randomValue > 0.99 ? 10_000 : generateIntBelow(random, 3)) +
        text.slice(randomValue < 0.5 ? end : offset);
  }
  return text;
}

export function mutateBytes(random: RandomSource, input: Buffer): Buffer {
  const bytes = Buffer.from(input);
  for (let edits = 1 + generateIntBelow(random, 4); edits--;) {
    const offset = generateIntBelow(random, bytes.length);
    if (random() < 0.2)
      bytes.copyWithin(offset, ...([0, 0].map(() => generateIntBelow(random, bytes.length)) as [number, number]));
    else
      bytes[offset] =
        random() < 0.5
          ? generateIntBelow(random, 256)
          : pickRandomItem(random, [0, 1, 0x0a, 0x0b, 0x12, 0x7f, 0x80, 0xff]);
  }
  return random() < 0.05 ? bytes.subarray(0, generateIntBelow(random, bytes.length)) : bytes;
}

/** Returns a copy of `value` with one part mutated, which may be inside a JSON-encoded string. */
export function mutateValue(random: RandomSource, value: unknown): unknown {
  if (random() < 0.1) return pickRandomItem(random, REPLACEMENT_VALUES);
  if (typeof value === "string") {
    try {
      if (random() < 0.8) return JSON.stringify(mutateValue(random, JSON.parse(value)));
    } catch {
      // It is plain text.
    }
    return mutateText(random, value);
  }
  if (typeof value !== "object" || !value) return pickRandomItem(random, REPLACEMENT_VALUES);
  const entries = Object.entries(value);
  const targetIndex = generateIntBelow(random, entries.length);
  const mutatedEntries = entries.flatMap(([key, item], i): [string, unknown][] =>
    i !== targetIndex ? [[key, item]] : random() < 0.1 ? [] : [[key, mutateValue(random, item)]],
  );
  return Array.isArray(value) ? mutatedEntries.map(([, item]) => item) : Object.fromEntries(mutatedEntries);
}
