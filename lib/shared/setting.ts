import type { z } from "zod";

/** The definition of a per-project setting. */
export interface Setting<T extends object = object> {
  name: string;
  /** Every field has a default or is optional, so that `{}` parses to the setting as it is before anyone sets it. */
  schema: z.ZodType<T>;
  /** Fields that are stored and never shown again. A change of the field `url` must give or reset them too. */
  secrets?: string[];
  /** A change queues the project's stored traces to be analysed again. */
  reanalyses?: boolean;
}
