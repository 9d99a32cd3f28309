/** What replaces a credential. Other masked values become `‹kind number›`. */
export const CREDENTIAL_TAG = "‹credential›";

const MASK_TAG = /(‹(?:credential|(?:email|phone|card|masked) \d{1,10})›)/;

/** The parts of `text` between its mask tags. */
export function splitAtMaskTags(text: string): string[] {
  return text.split(MASK_TAG).filter((_, index) => index % 2 === 0);
}

/** Applies `transform` to the parts of `text` between its mask tags, so that masking twice equals masking once. */
export function mapOutsideMaskTags(text: string, transform: (part: string) => string): string {
  if (!text.includes("‹")) return transform(text);
  return text
    .split(MASK_TAG)
    .map((part, index) => (index % 2 ? part : transform(part)))
    .join("");
}
