import { CREDENTIAL_HINT } from "./credentials";
import type { Mask } from "./masking";

/** A string, with its colon if it is a key, or an integer as long as a phone or card number. */
const JSON_SCALAR = /"([^"\\]*(?:\\.[^"\\]*)*)"(\s*:)?|(?<![\d.-])\d{8,19}(?![\d.eE])/g;
/** Integers under other keys are ids, counts and times, which must remain numbers. */
const PERSONAL_NUMBER_KEY = /phone|mobile|msisdn|whatsapp|card|^(?:tel|fax|cell)$/i;

/**
 * If `text` is JSON, masks each string after unescaping it, and leaves all other bytes unchanged. Otherwise masks it
 * whole.
 */
export function maskText(text: string, mask: Mask, key = ""): string {
  if (!/^\s*[[{"]/.test(text)) return mask(text, key);
  if (mask.onlyCredentials && !CREDENTIAL_HINT.test(`${key}"${text}`)) return text;
  try {
    JSON.parse(text);
  } catch {
    return mask(text, key);
  }
  let name = key;
  let nameEnd = 0;
  return text.replace(JSON_SCALAR, (scalar, body: string | undefined, colon: string | undefined, offset: number) => {
    const value = body === undefined ? scalar : (JSON.parse(`"${body}"`) as string);
    const valueKey = !colon && /^[\s[]*$/.test(text.slice(nameEnd, offset)) ? name : "";
    [name, nameEnd] = [colon ? value : "", offset + scalar.length];
    if (body === undefined && !PERSONAL_NUMBER_KEY.test(valueKey)) return scalar;
    const masked = maskText(value, mask, valueKey);
    return masked === value ? scalar : JSON.stringify(masked) + (colon ?? "");
  });
}
