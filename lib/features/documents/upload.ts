import * as z from "zod";
import { computeShortHash, KEY_LENGTH } from "@/lib/assembly/chunk-keys";
import { cleanText } from "@/lib/shared/text/clean-text";
import { removeUrlSignature } from "@/lib/shared/text/signed-url";
import { createUserTextSchema } from "@/lib/shared/text/user-text";

export const uploadSchema = z.object({
  /** A path or a URL. It identifies the upload within its project. */
  source: z.string().trim().min(1).max(1000).transform(cleanText),
  title: createUserTextSchema(200),
  text: z
    .string()
    .regex(/\S/, "must not be empty")
    .refine((text) => !text.includes("\0"), "is not plain text: save the file as UTF-8")
    .transform((text) => cleanText(text).replace(/\r\n?/g, "\n").normalize().trim()),
  /** When this text was last edited. Defaults to the time of the upload. */
  modifiedAt: z.iso.datetime({ offset: true }).optional(),
  /** The directory that it is synced from. A sync leaves the uploads of other origins alone. */
  origin: z.string().min(1).max(5000).transform(cleanText).optional(),
});
export type DocumentUpload = z.infer<typeof uploadSchema>;

export function computeUploadKey(project: string, source: string): string {
  return computeShortHash(KEY_LENGTH.document, project, "upload", removeUrlSignature(source));
}

export function computeUploadHash({ text }: Pick<DocumentUpload, "text">): string {
  return computeShortHash(20, text);
}

/** The given title, else the front matter's or the first heading, else the file's name. */
export function getUploadTitle({ title, text, source }: DocumentUpload): string {
  const textPrefix = text.slice(0, 2000);
  const titleMatch = /^---\n(?:.*\n)*?title: *["']?(.*?)["']?\n/.exec(textPrefix) ?? /^# +(.+)/m.exec(textPrefix);
  return title ?? (titleMatch?.[1] || source.replace(/^.*[/\\](?=.)|\.\w{1,5}$/g, "") || source);
}

/** What happens when another text is stored under an upload's source. `rename` stores it as "index (2).md". */
export const ifExistsSchema = z.enum(["replace", "reject", "rename"]).default("replace");
export type IfExists = z.infer<typeof ifExistsSchema>;
