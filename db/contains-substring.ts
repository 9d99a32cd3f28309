import { sql, type SQL, type SQLWrapper } from "drizzle-orm";
import { cleanText } from "@/lib/shared/text/clean-text";
import { foldCase, listCaseVariants } from "@/lib/shared/text/fold-case";
import { isPostgres } from "./engine";

/** SQL condition: `text` contains `substring`, ignoring case. */
export function containsSubstring(text: SQLWrapper, substring: string): SQL {
  const cleanSubstring = cleanText(substring);
  // `lower()` converts only ASCII on both engines, so each non-ASCII letter of `substring` gets its own `replace()`.
  const letters = [...new Set(cleanSubstring.match(/\P{ASCII}/gu)?.flatMap(listCaseVariants))];
  const foldedText = letters.reduce(
    (inner, letter) => sql`replace(${inner}, ${letter}, ${foldCase(letter)})`,
    // SQLite's `like` ignores the case of ASCII by itself, and is twice as fast without `lower()`.
    isPostgres || letters.length > 0 ? sql`lower(${text})` : sql`${text}`,
  );
  return sql`${foldedText} like ${`%${foldCase(cleanSubstring).replace(/[!%_]/g, "!$&")}%`} escape '!'`;
}
