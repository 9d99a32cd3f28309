import type { AttributeValue } from "@/lib/ingest/otlp/span";

const SPACE = /\s*/y;
const STRING = /[ub]?(?:"([^"\\\n]*(?:\\.[^"\\\n]*)*)"|'([^'\\\n]*(?:\\.[^'\\\n]*)*)')/y;
const NUMBER = /[-+]?(?:\d+\.?\d*|\.\d+)(?:e[-+]?\d+)?/iy;
const WORD = /-?[a-z_][\w.]*|<NA>/iy;
const KEYWORD = /(\w+)=/y;
const DTYPE = /[^)]*/y;
const ESCAPE = /\\(?:x([\da-fA-F]{2})|u([\da-fA-F]{4})|U(00(?:0[\da-fA-F]|10)[\da-fA-F]{4})|(.))/g;
const ESCAPES: Record<string, string> = { n: "\n", r: "\r", t: "\t", b: "\b", f: "\f" };
/** `JSON.parse` would round such an integer, which is usually an id. */
const LONG_INTEGER = /[:[,]\s*-?\d{16,}\s*[,\]}]/;
const MAX_DEPTH = 100;

export class LiteralError extends Error {
  constructor(
    text: string,
    readonly offset: number,
    reason?: string,
  ) {
    const excerpt = text.slice(offset, offset + 24).split(/[\r\n]/)[0] ?? "";
    const isUnclosedString = /^["']/.test(excerpt) && !new RegExp(STRING).test(text.slice(offset));
    super(
      reason ??
        (isUnclosedString
          ? `the quote at ${excerpt}… never closes`
          : excerpt
            ? `it cannot be read at ${excerpt}…`
            : "it ends too soon"),
    );
  }
}

function decodeEscapes(text: string): string {
  return text.replace(ESCAPE, (sequence, x?: string, u?: string, wide?: string, letter: string = "") => {
    const hex = x ?? u ?? wide;
    if (hex) return String.fromCodePoint(parseInt(hex, 16));
    return ESCAPES[letter] ?? (`\\'"/`.includes(letter) ? letter : sequence);
  });
}

function parsePythonLiteral(text: string): AttributeValue {
  let position = 0;
  let depth = 0;
  function consumePattern(pattern: RegExp): RegExpExecArray | null {
    pattern.lastIndex = position;
    const match = pattern.exec(text);
    if (match) position = pattern.lastIndex;
    return match;
  }
  function consumeCharacter(character: string): boolean {
    consumePattern(SPACE);
    return text[position] === character && ++position > 0;
  }
  function throwSyntaxError(offset = position): never {
    throw new LiteralError(text, offset);
  }
  /** Parses items up to `closingBracket`. NumPy separates array items with spaces instead of commas. */
  function parseItems<T>(closingBracket: string, parseItem: () => T, allowsSpaceSeparator = false): T[] {
    if (++depth > MAX_DEPTH) throw new LiteralError(text, position, `it is nested more than ${MAX_DEPTH} deep`);
    const items: T[] = [];
    while (!consumeCharacter(closingBracket)) {
      items.push(parseItem());
      const end = position;
      if (!consumeCharacter(",") && text[position] !== closingBracket && !(allowsSpaceSeparator && position > end))
        throwSyntaxError();
    }
    depth--;
    return items;
  }
  function parseEntry(): [string, AttributeValue] {
    const key = parseValue();
    return typeof key !== "object" && consumeCharacter(":") ? [String(key), parseValue()] : throwSyntaxError();
  }
  function parseArgument(): [string, AttributeValue] {
    const key = consumePattern(KEYWORD)?.[1] ?? "";
    return [key, key === "dtype" ? (consumePattern(DTYPE)?.[0] ?? null) : parseValue()];
  }
  function parseValue(): AttributeValue {
    if (consumeCharacter("[")) return parseItems("]", parseValue, true);
    if (consumeCharacter("(")) return parseItems(")", parseValue);
    if (consumeCharacter("{")) return Object.fromEntries(parseItems("}", parseEntry));
    const string = consumePattern(STRING);
    if (string) return decodeEscapes(string[1] ?? string[2] ?? "");
    const number = consumePattern(NUMBER)?.[0];
    if (number) return /^-?\d+$/.test(number) && !Number.isSafeInteger(Number(number)) ? number : Number(number);
    const start = position;
    const word = consumePattern(WORD)?.[0] ?? throwSyntaxError();
    if (consumeCharacter("(")) {
      // `array([...])` and `np.float64(1)` evaluate to their argument, and `Document(id=...)` to its keyword arguments.
      const callArguments = parseItems(")", parseArgument);
      return callArguments[0]?.[0] === "" ? callArguments[0][1] : Object.fromEntries(callArguments);
    }
    position = start + word.length;
    if (/^(?:true|false)$/i.test(word)) return word.toLowerCase() === "true";
    return /^(?:null|none|nan|nat|<na>|-?inf(?:inity)?)$/i.test(word) ? null : throwSyntaxError(start);
  }
  const result = parseValue();
  consumePattern(SPACE);
  return position < text.length ? throwSyntaxError() : result;
}

/** Parses JSON, or a value as Python, pandas and NumPy print it. No code is evaluated. Throws `LiteralError`. */
export function parseLiteral(text: string): AttributeValue {
  if (/^[[{]'/.test(text) || LONG_INTEGER.test(text)) return parsePythonLiteral(text);
  try {
    return JSON.parse(text) as AttributeValue;
  } catch {
    return parsePythonLiteral(text);
  }
}
