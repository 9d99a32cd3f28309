import { defineConfig } from "drizzle-kit";
import { isPostgres } from "./db/engine";

export default defineConfig({
  dialect: isPostgres ? "postgresql" : "sqlite",
  schema: "./db/schema/index.ts",
  out: `./db/migrations/${isPostgres ? "postgres" : "sqlite"}`,
  casing: "snake_case",
});
