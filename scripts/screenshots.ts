// Regenerates the screenshots in docs/ from the demo: npm run build && npx tsx scripts/screenshots.ts
import { chromium } from "@playwright/test";
import { spawnServer } from "../e2e/server";
import { findChromium } from "./find-chromium.mjs";

// Enables the local model, which is the default for users.
const server = await spawnServer({ args: ["--demo"], env: { RAGCAUSE_MODELS: "" } });
try {
  await server.waitUntilIdle();
  const { items } = await server.get("/api/v1/answers?project=demo&cause=mismatch&rating=down&release=2.5.0");
  const answer = items.find(({ comment }: { comment: string | null }) => comment);

  const browser = await chromium.launch({ executablePath: findChromium() });
  const page = await browser.newPage({ viewport: { width: 1440, height: 900 } });
  // Each entry has a locator for the last element that the page renders.
  const screenshots = [
    ["answer", `/answers/${answer.id}?flagged=true&reviewed=false`, page.getByText("Mark stale or wrong")],
    ["inbox", "/inbox?project=demo", page.getByText(/^Chunks/)],
    ["compare", "/releases/compare?project=demo&baseline=2.3.0&candidate=2.4.0", page.getByRole("table")],
    ["releases", "/releases?project=demo", page.getByRole("figure").nth(1).getByRole("link")],
  ] as const;
  for (const [name, path, readyLocator] of screenshots) {
    await page.goto(server.url + path);
    await readyLocator.first().waitFor();
    await page.screenshot({ path: `docs/${name}.png` });
  }
  await browser.close();
} finally {
  await server.stop();
}
