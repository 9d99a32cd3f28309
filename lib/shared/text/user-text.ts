import * as z from "zod";
import { cleanText } from "./clean-text";

/** The schema of an optional free-text field. A blank string becomes null. */
export function createUserTextSchema(maxLength: number): z.ZodType<string | null> {
  return z
    .string()
    .max(maxLength)
    .nullish()
    .transform((text) => cleanText(text ?? "").trim() || null)
    .pipe(z.string().nullable());
}
