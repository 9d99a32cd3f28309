import type { Range } from "@/lib/shared/text/range";

/** The parts of an answer that starts with a JSON object. */
export interface JsonReply {
  /** The offset after the object and its closing fence. */
  end: number;
  /** The contents of the strings that have several words. */
  texts: Range[];
  /** The other values, each with its key. The items of a list form one field. */
  fields: Range[];
}

const OPENING = /^\s*(?:```(?:json)?\s{1,4})?(?=\{\s{0,20}")/;
const TOKEN = /"(?:[^"\\]|\\.){0,20000}"(\s{0,20}:)?|[{}]|[^\s"{}[\],]+/g;
const WORD_SEPARATOR = /[ \p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}\p{sc=Thai}]/u;

/** Returns null if `answer` does not start with an object. The object may be cut off. */
export function scanJsonReply(answer: string): JsonReply | null {
  if (!OPENING.test(answer)) return null;
  const reply: JsonReply = { end: answer.length, texts: [], fields: [] };
  let [depth, fieldStart] = [0, -1];
  for (const { 0: token, 1: colon, index } of answer.matchAll(TOKEN)) {
    const end = index + token.length;
    if (token === "}" && --depth === 0)
      return { ...reply, end: end + /^(?:\s*```)?/.exec(answer.slice(end))![0].length };
    if (token === "{") depth++;
    else if (colon) fieldStart = index;
    else if (WORD_SEPARATOR.test(token) && token.startsWith('"')) {
      reply.texts.push({ start: index + 1, end: end - 1 });
      fieldStart = -1;
    } else if (fieldStart >= 0 && !["}", "null", '""'].includes(token)) {
      if (reply.fields.at(-1)?.start === fieldStart) reply.fields.pop();
      reply.fields.push({ start: fieldStart, end });
    }
  }
  return reply;
}
