import * as z from "zod";
import type { Setting } from "@/lib/shared/setting";

const schema = z.object({
  /** The base of an OpenAI-compatible API, such as `http://localhost:11434/v1`. */
  url: z
    .url({ protocol: /^https?$/, error: "must be an HTTP(S) URL, such as http://localhost:11434/v1" })
    .max(2000)
    .refine((url) => !/^[^/]*\/\/[^/]*@/.test(url), "must not contain credentials; set the API key separately")
    .optional(),
  model: z.string().trim().min(1).max(200).optional(),
  key: z
    .string()
    .trim()
    .regex(/^[!-~]{1,4000}$/, "must contain only printable ASCII characters, without spaces")
    .optional(),
  timeoutSeconds: z.number().min(0.1).max(600).default(60),
});

export type LlmSetting = z.infer<typeof schema>;
export type Llm = LlmSetting & { url: string; model: string };

/** The project's language model. It is called only by features that are enabled or explicitly requested. */
export const llmSetting: Setting<LlmSetting> = { name: "llm", schema, secrets: ["key"] };

function isConfigured(setting: LlmSetting): setting is Llm {
  return Boolean(setting.url && setting.model);
}

/** The maximum number of requests in flight to one endpoint. */
export const concurrencySchema = z.int().min(1).max(64).default(4);

const ENVIRONMENT_VARIABLES = {
  url: "RAGCAUSE_LLM_URL",
  model: "RAGCAUSE_LLM_MODEL",
  key: "RAGCAUSE_LLM_KEY",
  timeoutSeconds: "RAGCAUSE_LLM_TIMEOUT",
  concurrency: "RAGCAUSE_LLM_CONCURRENCY",
};
const environmentSchema = schema.extend({
  timeoutSeconds: z.coerce.number().optional().pipe(schema.shape.timeoutSeconds),
  concurrency: z.coerce.number().optional().pipe(concurrencySchema),
});

/** The model that the `RAGCAUSE_LLM_*` variables name, or null if they name none. Throws if one is invalid. */
export function readEnvironmentLlm(env: NodeJS.ProcessEnv = process.env): (Llm & { concurrency: number }) | null {
  const values = Object.entries(ENVIRONMENT_VARIABLES).map(([field, name]) => [field, env[name]?.trim() || undefined]);
  const { data: setting, error } = environmentSchema.safeParse(Object.fromEntries(values));
  if (error) {
    const [{ path, message }] = error.issues as [z.core.$ZodIssue];
    throw new Error(`${ENVIRONMENT_VARIABLES[path[0] as keyof typeof ENVIRONMENT_VARIABLES]} ${message}.`);
  }
  if (isConfigured(setting)) return setting;
  if (setting.url ?? setting.model)
    throw new Error(`Set both ${ENVIRONMENT_VARIABLES.url} and ${ENVIRONMENT_VARIABLES.model}, or neither.`);
  return null;
}

/** The project's own model, or else the environment's. The key of one never goes to the URL of the other. */
export function resolveLlm(setting: LlmSetting): Llm | null {
  if (!setting.url) return readEnvironmentLlm();
  return isConfigured(setting) ? setting : null;
}
