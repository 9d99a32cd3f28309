import { existsSync } from "node:fs";
import { readConfig } from "@/lib/server/config";
import { startServer } from "@/lib/server/start-server";

export async function runServeCommand(options: Record<string, unknown>): Promise<void> {
  // Next logs an uncaught error, so one from a closed log pipe would be raised again for ever.
  process.stderr.on("error", () => {});
  const config = readConfig(options);
  // Without this, a deployment that still sets the variable of 0.1.0 would start on an empty store unnoticed.
  if (process.env.DATABASE_URL && !process.env.RAGCAUSE_DATABASE_URL && !existsSync(config.database))
    console.error(
      "ragcause: creating a SQLite database. DATABASE_URL is ignored; to use PostgreSQL, set RAGCAUSE_DATABASE_URL.",
    );
  const server = await startServer(config);

  // Registered before the ready message. A terminal and npm each forward the same Ctrl+C, so the handler is idempotent.
  let stopping: Promise<void> | undefined;
  const stopServer = (): void => void (stopping ??= server.stop().then(() => process.exit(0)));
  process.on("SIGINT", stopServer).on("SIGTERM", stopServer);

  console.log(
    `ragcause is ready.\n\n  Dashboard  ${server.url}\n  OTLP/HTTP  ${server.runtime.otlpUrl}\n  OTLP/gRPC  ${server.runtime.grpcUrl}\n  Data       ${config.database.startsWith(config.data) ? config.data : "PostgreSQL"}\n`,
  );
  if (config.url) console.log(`Public URL: ${config.url}\n`);
  if (server.firstAdmin) console.log(`Create the first admin with this one-time link:\n  ${server.firstAdmin}\n`);
}
