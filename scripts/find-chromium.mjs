import { existsSync } from "node:fs";
import path from "node:path";
import { chromium } from "@playwright/test";
import { installAptPackages, runCommand } from "./steps.mjs";

/** Chromium without its UI, with which the tests use 40% less CPU. */
const HEADLESS_SHELL = "chromium-headless-shell";

function findExecutable(...names) {
  const directories = (process.env.PATH ?? "").split(path.delimiter);
  return names
    .flatMap((name) => directories.map((directory) => path.join(directory, name)))
    .find((file) => existsSync(file));
}

/** Returns the browser's path, or undefined to use Playwright's copy. Installs a browser if there is none. */
export function findChromium() {
  const executablePath =
    process.env.CHROMIUM ?? findExecutable(HEADLESS_SHELL, "chromium", "chromium-browser", "google-chrome", "chrome");
  if (executablePath) return executablePath;
  if (existsSync(chromium.executablePath())) return undefined;
  if (installAptPackages(`${HEADLESS_SHELL} fonts-liberation`)) return findExecutable(HEADLESS_SHELL);
  console.log("No Chromium is on PATH. Installing Playwright's download.");
  runCommand("npx playwright install chromium");
  return undefined;
}
