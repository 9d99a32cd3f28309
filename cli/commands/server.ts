import { Option, type Command } from "commander";

/** The option sets `RAGCAUSE_DATABASE_URL`, which selects the engine when the schema modules load. */
function createDatabaseOption(): Option {
  return new Option(
    "--database <url>",
    "PostgreSQL URL to use instead of SQLite (default: $RAGCAUSE_DATABASE_URL)",
  ).argParser((url) => (process.env.RAGCAUSE_DATABASE_URL = url));
}

export function addServerCommands(program: Command): void {
  program
    .command("serve")
    .description("receive traces and serve the dashboard")
    .option("--data <directory>", "data directory (default: ~/.ragcause)")
    .option("--port <port>", "port for the dashboard and the API; also accepts OTLP (default: 3000)")
    .option("--otlp-port <port>", "port for OTLP over HTTP (default: 4318)")
    .option("--grpc-port <port>", "port for OTLP over gRPC (default: 4317)")
    .option("--host <address>", "address to listen on (default: 127.0.0.1)")
    .option("--url <url>", "public URL of the dashboard, if it is behind a reverse proxy")
    .addOption(createDatabaseOption())
    .option("--max-gb <size>", "delete the oldest traces to keep the database under this size")
    .option("--demo", "load synthetic traces into a project named demo, once")
    .addOption(new Option("--dev", "compile pages on demand, in a clone").hideHelp())
    .addHelpText("after", "\nExample:\n  ragcause serve --data ./data --port 8080")
    .action(async (options: Record<string, unknown>) => (await import("../serve")).runServeCommand(options));

  program
    .command("worker")
    .description("run only the local model, to add diagnosis capacity to the servers of a PostgreSQL database")
    .addOption(createDatabaseOption())
    .addHelpText("after", "\nExample:\n  ragcause worker --database postgres://localhost/ragcause")
    .action(async (options: Record<string, unknown>) => (await import("../worker")).runWorkerCommand(options));

  program
    .command("backup")
    .description("back up the SQLite database; safe while the server is running")
    .option("--data <directory>", "data directory (default: ~/.ragcause)")
    .requiredOption("--out <directory>", "output directory for the backup; open it with `serve --data`")
    .option("--json", "print the result as one JSON object")
    .addHelpText("after", "\nExample:\n  ragcause backup --data ./data --out ./backups/monday")
    .action(async (options: { out: string }) => (await import("../backup")).runBackupCommand(options));

  program
    .command("user")
    .description(
      "print a one-time link to set a password; a new user becomes an admin, an existing user keeps their roles",
    )
    .argument("<email>")
    .addOption(new Option("--reset", "only reset a password; fail if the user has no role").conflicts("admin"))
    .option("--admin", "make an existing user an admin of all projects")
    .addOption(createDatabaseOption())
    .option("--data <directory>", "data directory (default: ~/.ragcause)")
    .option("--url <url>", "public URL of the dashboard (default: http://127.0.0.1:3000)")
    .option("--json", "print the result as one JSON object")
    .addHelpText("after", "\nExample:\n  ragcause user admin@example.com --url https://ragcause.example.com")
    .action(async (email: string, options: Record<string, unknown>) =>
      (await import("../user")).runUserCommand(email, options),
    );

  program
    .command("migrate")
    .description("copy a SQLite database into an empty PostgreSQL database and verify the copy")
    .option("--data <directory>", "data directory of the SQLite database; stop its server first (default: ~/.ragcause)")
    .addOption(createDatabaseOption().makeOptionMandatory())
    .option("--json", "print the result as one JSON object")
    .addHelpText("after", "\nExample:\n  ragcause migrate --data ./data --database postgres://localhost/ragcause")
    .action(async (options: Record<string, unknown>) => (await import("../migrate")).runMigrateCommand(options));
}
