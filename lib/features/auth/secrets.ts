import { hash, randomBytes } from "node:crypto";

export const KEY_PREFIX = "rgc_";

export function generateSecret(): string {
  return randomBytes(24).toString("hex");
}

/** Keys and links are long and random, so a fast hash is enough. */
export function hashSecret(secret: string): string {
  return hash("sha256", secret);
}
