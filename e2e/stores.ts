import path from "node:path";
import { REFUNDS } from "./otlp";

/**
 * Contains a small database from each release, written by `scripts/write-store.ts`. A released one is never
 * regenerated.
 */
export const SAMPLE_STORE_DIRECTORY = path.join(import.meta.dirname, "stores");

export const SAMPLE_STORE_VALUES = {
  traceId: "5e".repeat(16),
  email: "admin@example.com",
  answer: REFUNDS.replace("14", "60"),
};
