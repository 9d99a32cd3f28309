import { createCipheriv, createDecipheriv, createHmac, randomBytes } from "node:crypto";
import type { Diagnoser, Prediction } from "@/lib/diagnosis/diagnoser";
import { hashLlmInput } from "@/lib/diagnosis/llm/llm-diagnoser";
import type { ResultCache } from "./cache-model-results";

const CIPHER = "aes-256-gcm";

function encryptText(text: string, key: Buffer): string[] {
  const nonce = randomBytes(12);
  const cipher = createCipheriv(CIPHER, key, nonce);
  const ciphertext = Buffer.concat([cipher.update(text), cipher.final()]);
  return [nonce, cipher.getAuthTag(), ciphertext].map((part) => part.toString("base64"));
}

function decryptText(parts: string[], key: Buffer): string {
  const [nonce, authTag, ciphertext] = parts.map((part) => Buffer.from(part, "base64")) as [Buffer, Buffer, Buffer];
  const decipher = createDecipheriv(CIPHER, key, nonce).setAuthTag(authTag);
  return Buffer.concat([decipher.update(ciphertext), decipher.final()]).toString();
}

/**
 * Puts `cache` in front of an LLM diagnoser. A prediction quotes users' text, so it is encrypted with a key derived
 * from its input: only someone who already has the whole answer and its chunks can read it.
 */
export function cacheLlmPredictions(diagnoser: Diagnoser, url: string, cache: ResultCache): Diagnoser {
  return {
    ...diagnoser,
    async predict(answer) {
      const inputHash = hashLlmInput(answer);
      const key = createHmac("sha256", inputHash).update("encryption key").digest();
      const entry = await cache([url, diagnoser.version, inputHash], async () =>
        encryptText(JSON.stringify(await diagnoser.predict(answer)), key),
      );
      return JSON.parse(decryptText(entry, key)) as Prediction;
    },
  };
}
