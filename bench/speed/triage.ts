// From a key in the inbox to the frame that shows the next answer, on the demo: npx tsx bench/speed/triage.ts
import { chromium } from "@playwright/test";
import { spawnServer } from "@/e2e/server";
import { findChromium } from "../../scripts/find-chromium.mjs";

const KEY_PRESS_COUNT = 60;
const PAUSE_MS = 300;

const server = await spawnServer({ args: ["--demo"], env: { RAGCAUSE_MODELS: "off" } });
await server.waitUntilIdle();
const browser = await chromium.launch({ executablePath: findChromium() });
const page = await browser.newPage({ viewport: { width: 1440, height: 900 } });
await page.goto(`${server.url}/inbox`);
await page.locator("html[data-interactive]").waitFor({ state: "attached" });
const session = await page.context().newCDPSession(page);
await session.send("Performance.enable", { timeDomain: "threadTicks" });
const getPageCpuMs = async (): Promise<number> =>
  1000 * (await session.send("Performance.getMetrics")).metrics.find(({ name }) => name === "TaskDuration")!.value;

// A string, because tsx adds helpers to functions that the page would lack. A message posted from an animation frame
// arrives once that frame is painted.
await page.evaluate(`
  window.nextShown = () => new Promise((resolve) => addEventListener("keydown", (key) => {
    const before = document.querySelector("article");
    requestAnimationFrame(function pollFrame() {
      if ([null, before].includes(document.querySelector("article"))) return requestAnimationFrame(pollFrame);
      const { port1, port2 } = new MessageChannel();
      port1.onmessage = () => resolve(performance.now() - key.timeStamp);
      port2.postMessage(null);
    });
  }, { capture: true, once: true }));
`);

const latenciesMs: number[] = [];
const cpuBefore = await getPageCpuMs();
for (let n = 0; n < KEY_PRESS_COUNT; n++) {
  await page.waitForTimeout(PAUSE_MS);
  await page.evaluate("void (window.shown = nextShown())");
  await page.keyboard.press("Enter");
  latenciesMs.push(Math.round(await page.evaluate<number>("shown")));
}
const cpuMsPerKey = Math.round(((await getPageCpuMs()) - cpuBefore) / KEY_PRESS_COUNT);
await page.waitForTimeout(1000);
const storedReviewCount = (await server.get("/api/v1/answers?reviewed=true&limit=200")).items.length;
latenciesMs.sort((a, b) => a - b);
console.log(
  `Key to next answer: median ${latenciesMs[KEY_PRESS_COUNT / 2]} ms, 95th percentile ${latenciesMs[Math.ceil(0.95 * KEY_PRESS_COUNT) - 1]} ms, worst ${latenciesMs.at(-1)} ms`,
);
console.log(
  `The page's CPU for each key, saves and live updates included: ${cpuMsPerKey} ms. Stored: ${storedReviewCount} of ${KEY_PRESS_COUNT}`,
);
await browser.close();
await server.stop();
