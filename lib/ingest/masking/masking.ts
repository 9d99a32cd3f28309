import { createHmac } from "node:crypto";
import { RE2JS } from "re2js";
import * as z from "zod";
import type { Setting } from "@/lib/shared/setting";
import { mapOutsideMaskTags } from "@/lib/shared/text/mask-tags";
import { getErrorMessage } from "@/lib/shared/text/error-message";
import { maskCards } from "./cards";
import { maskCredentials } from "./credentials";
import { maskPhones } from "./phones";

// RE2 takes linear time, so no pattern can stall intake.
const patternSchema = z
  .string()
  .max(500)
  .superRefine((source, context) => {
    try {
      if (RE2JS.compile(source).matches("")) context.addIssue("must not match the empty string");
    } catch (error) {
      context.addIssue(`must be an RE2 pattern (${getErrorMessage(error)})`);
    }
  });

const schema = z.object({
  emails: z.boolean().default(false),
  phones: z.boolean().default(false),
  cards: z.boolean().default(false),
  patterns: z.array(patternSchema).max(20).default([]),
});
export type MaskingSettings = z.infer<typeof schema>;
export const MASKING_SETTING: Setting<MaskingSettings> = { name: "masking", schema };

export interface Mask {
  /** `key` is the name of the attribute or field that contains `text`, if any. */
  (text: string, key?: string): string;
  onlyCredentials: boolean;
}

// Each pattern may follow an escaped line break, as in Python's `repr` output and in truncated JSON.
const EMAIL =
  /(?<=^|[^\p{L}\p{N}_.%+\\-]|\\[nt]|\\(?![nt]))[\p{L}\p{N}_.%+-]{1,64}@(?:[\p{L}\p{N}-]{1,63}\.){1,8}\p{L}{2,24}/gu;
/** An email address in a URL, where `@` is encoded as `%40`. */
const ENCODED_EMAIL = /(?<=^|[^\w.+\\-]|\\[nt]|\\(?![nt]))[\w.+-]{1,64}%40(?:[a-z\d-]{1,63}\.){1,8}[a-z]{2,24}/gi;

/**
 * Equal values get equal tags and different values get different tags, so a claim with a wrong phone number is still
 * detected. Tags are HMACs with `secret`, which prevents guessing. They avoid square brackets, which would be parsed as
 * a citation.
 */
export function createMask({ emails, phones, cards, patterns }: MaskingSettings, secret: string): Mask {
  const createTag = (kind: string, value: string): string =>
    `‹${kind} ${createHmac("sha256", secret).update(value).digest().readUInt32BE()}›`;
  const steps = patterns
    .map((source) => RE2JS.compile(source))
    .map((regex) => (text: string) => {
      let masked = "";
      let position = 0;
      for (const match = regex.matcher(text); match.find(); position = match.end())
        masked += text.slice(position, match.start()) + createTag("masked", match.group() ?? "");
      return masked + text.slice(position);
    });
  if (emails)
    for (const [separator, emailPattern] of [
      ["@", EMAIL],
      ["%40", ENCODED_EMAIL],
    ] as const)
      steps.push((text) =>
        text.includes(separator)
          ? text.replace(emailPattern, (email) => createTag("email", email.replace(separator, "@").toLowerCase()))
          : text,
      );
  if (cards) steps.push((text) => maskCards(text, (digits) => createTag("card", digits)));
  if (phones) steps.push((text) => maskPhones(text, (digits) => createTag("phone", digits)));
  const mask = (text: string, key?: string): string =>
    steps.reduce((masked, step) => mapOutsideMaskTags(masked, step), maskCredentials(text, key));
  return Object.assign(mask, { onlyCredentials: steps.length === 0 });
}
