import { defineConfig } from "vitest/config";

// With TEST_POSTGRES_URL, test servers run on PostgreSQL, and the multi-node tests are included.
const otherEngine = process.env.TEST_POSTGRES_URL ? "sqlite" : "postgres";

export default defineConfig({
  resolve: { alias: { "@": import.meta.dirname } },
  test: {
    include: ["**/*.test.ts"],
    exclude: ["node_modules", ".next", `**/*.${otherEngine}.test.ts`],
    env: { RAGCAUSE_MODELS: "off", RAGCAUSE_DATABASE_URL: "", TEST_LAZY_PAGES: "true" },
    maxWorkers: 3,
    // Loading the same modules again for each file took a third of the time.
    isolate: false,
    restoreMocks: true,
    unstubEnvs: true,
    testTimeout: 120_000,
    hookTimeout: 120_000,
    expect: { poll: { timeout: 60_000 } },
  },
});
