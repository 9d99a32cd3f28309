import { homedir } from "node:os";
import path from "node:path";
import * as z from "zod";
import { POSTGRES_URL } from "@/db/engine";
import { KEY_PREFIX, generateSecret } from "@/lib/features/auth/secrets";
import { readEnvironmentLlm } from "@/lib/shared/outbound/llm-setting";

/** The package's root directory. This module runs from `dist`. */
export const PACKAGE_ROOT = path.dirname(import.meta.dirname);
export const MIGRATIONS_DIRECTORY = path.join(PACKAGE_ROOT, "db", "migrations");

const INVALID_PORT_MESSAGE = "must be a port number";
const portSchema = z.coerce
  .number(INVALID_PORT_MESSAGE)
  .int(INVALID_PORT_MESSAGE)
  .min(0, INVALID_PORT_MESSAGE)
  .max(65_535, INVALID_PORT_MESSAGE);
const httpUrlSchema = z.url({ protocol: /^https?$/, error: "must be an HTTP(S) URL, such as https://example.com" });

/** Each is the option `--some-name`, or else the variable `RAGCAUSE_SOME_NAME`. */
const optionsSchema = z.object({
  data: z.string().default(path.join(homedir(), ".ragcause")),
  host: z.string().default("127.0.0.1"),
  port: portSchema.default(3000),
  otlpPort: portSchema.default(4318),
  grpcPort: portSchema.default(4317),
  demo: z.union([z.boolean(), z.stringbool()], "must be true or false").default(false),
  /** The dashboard's public URL, if it differs from the address that the server listens on. */
  url: httpUrlSchema.transform((url) => new URL(url).origin).optional(),
  maxGb: z.coerce.number("must be a number").positive("must be greater than 0").optional(),
  oidcIssuer: httpUrlSchema.optional(),
  oidcClientId: z.string().optional(),
  oidcClientSecret: z.string().optional(),
  /** Count an email as verified when the provider sends no claim about it. */
  oidcTrustEmail: z.stringbool("must be true or false").default(false),
});

export interface ServerConfig extends Omit<z.infer<typeof optionsSchema>, `oidc${string}`> {
  /** The SQLite file, or the URL of PostgreSQL. */
  database: string;
  oidc?: { issuer: string; clientId: string; clientSecret?: string; trustEmail: boolean };
  ownKey: string;
  /** Compile pages on demand, with hot reload. Only `npm run dev` sets it. */
  dev: boolean;
  /** Load Next.js at the first page request. It is a third of the start-up, and most tests request no page. */
  lazyPages: boolean;
}

const separateCamelCase = (name: string, separator: string): string => name.replace(/[A-Z]/g, `${separator}$&`);
const getVariableName = (name: string): string => `RAGCAUSE_${separateCamelCase(name, "_").toUpperCase()}`;

export function readConfig(options: Record<string, unknown>, env: NodeJS.ProcessEnv = process.env): ServerConfig {
  const rawEntries = Object.keys(optionsSchema.shape).map((name) => [
    name,
    options[name] ?? (env[getVariableName(name)] || undefined),
  ]);
  const { data: parsed, error } = optionsSchema.safeParse(Object.fromEntries(rawEntries));
  if (!parsed) {
    const name = String(error.issues[0]?.path[0]);
    throw new Error(
      `${name in options ? `--${separateCamelCase(name, "-").toLowerCase()}` : getVariableName(name)} ${error.issues[0]?.message}.`,
    );
  }
  const {
    oidcIssuer: issuer,
    oidcClientId: clientId,
    oidcClientSecret: clientSecret,
    oidcTrustEmail: trustEmail,
    ...rest
  } = parsed;
  if (!issuer !== !clientId)
    throw new Error("OpenID Connect sign-in requires both RAGCAUSE_OIDC_ISSUER and RAGCAUSE_OIDC_CLIENT_ID.");
  if ((POSTGRES_URL ?? options.database) !== undefined && !/^postgres(?:ql)?:\/\//.test(POSTGRES_URL ?? ""))
    throw new Error(`${"database" in options ? "--database" : "RAGCAUSE_DATABASE_URL"} must start with postgres://.`);
  if (POSTGRES_URL && parsed.maxGb)
    throw new Error("--max-gb is supported only with SQLite. With PostgreSQL, set retention by age.");
  // The threads read these variables themselves. They are validated here so that an invalid one fails the start.
  readEnvironmentLlm(env);
  const data = path.resolve(parsed.data);
  return {
    ...rest,
    data,
    database: POSTGRES_URL ?? path.join(data, "ragcause.db"),
    oidc: issuer && clientId ? { issuer, clientId, clientSecret, trustEmail } : undefined,
    ownKey: KEY_PREFIX + generateSecret(),
    dev: options.dev === true,
    lazyPages: Boolean(env.TEST_LAZY_PAGES),
  };
}
