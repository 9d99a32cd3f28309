import { defineConfig } from "@playwright/test";
import { findChromium } from "./scripts/find-chromium.mjs";

export default defineConfig({
  testDir: "e2e",
  testMatch: "*.spec.ts",
  workers: 2,
  forbidOnly: true,
  timeout: 90_000,
  expect: { timeout: 20_000 },
  reporter: "list",
  use: {
    actionTimeout: 20_000,
    viewport: { width: 1440, height: 900 },
    // Half an hour off UTC, so that a time shown in the browser's own zone fails a test.
    timezoneId: "Asia/Kolkata",
    launchOptions: { executablePath: findChromium() },
  },
});
