// Adds a migration for each engine: npm run schema -- NAME
import { readdirSync, readFileSync, writeFileSync } from "node:fs";
import { runCommand } from "./steps.mjs";

const migrationName = process.argv[2] ?? "";
if (!/^\w+$/.test(migrationName))
  throw new Error("Usage: npm run schema -- NAME, where NAME has letters, digits and _");
for (const databaseUrl of ["", "postgres://unused"])
  runCommand(`npx drizzle-kit generate --name ${migrationName}`, { RAGCAUSE_DATABASE_URL: databaseUrl });

// Drizzle wrongly quotes unknown types, and the parts of an index expression, as identifiers.
for (const name of readdirSync("db/migrations", { recursive: true, encoding: "utf8" }).filter((name) =>
  name.endsWith(".sql"),
)) {
  const file = `db/migrations/${name}`;
  const correctedSql = readFileSync(file, "utf8")
    .replaceAll('"text collate "C""', 'text collate "C"')
    .replaceAll('"bytea"', "bytea")
    .replace(/`substr\([^)]*\)`/g, (expression) => expression.replaceAll("`", ""));
  writeFileSync(file, correctedSql);
}
