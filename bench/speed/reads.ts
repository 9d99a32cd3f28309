// Times every GET route and page on a store from large-store.ts: `npx tsx bench/speed/reads.ts DATA_DIRECTORY
// [--pages-only]`. `--under-load` concurrently sends traces at the maximum rate, and leaves them in the store.
// `--only=TEXT` selects cases by name, and may be repeated.
import path from "node:path";
import { parseArgs } from "node:util";
import { chromium, type Page } from "@playwright/test";
import { connectSqlite } from "@/db/sqlite";
import { getSqliteClient } from "@/db/sqlite-client";
import { spawnServer } from "@/e2e/server";
import { computeQuantile } from "@/lib/shared/stats/summaries";
import { findChromium } from "../../scripts/find-chromium.mjs";
import { createHttpSender, createBodyReplayer, sendAllRequests } from "./load";
import { buildReadBenchmarkCases } from "./read-cases";
import { TrafficGenerator } from "./traffic";

const { values, positionals } = parseArgs({
  allowPositionals: true,
  options: {
    "under-load": { type: "boolean" },
    "pages-only": { type: "boolean" },
    only: { type: "string", multiple: true, default: [""] },
  },
});
const [dataDirectory] = positionals;
if (!dataDirectory) throw new Error("Usage: reads.ts FOLDER [--pages-only] [--under-load] [--only=TEXT]");

const printRow = (...cells: string[]): void => console.log(`| ${cells.join(" | ")} |`);

/**
 * Returns the first duration, then the median and 95th percentile of further runs: at least 5, and up to `maxRuns`
 * within `budgetMs`.
 */
async function measureLatencies(
  measureOnce: (iteration: number) => Promise<number>,
  maxRuns: number,
  budgetMs: number,
): Promise<string[]> {
  const firstMs = await measureOnce(0);
  const durationsMs: number[] = [];
  const deadline = performance.now() + budgetMs;
  while (durationsMs.length < 5 || (durationsMs.length < maxRuns && performance.now() < deadline))
    durationsMs.push(await measureOnce(durationsMs.length + 1));
  return [firstMs, computeQuantile(durationsMs, 0.5)!, computeQuantile(durationsMs, 0.95)!].map((ms) =>
    ms.toFixed(ms < 100 ? 1 : 0),
  );
}

async function measureFetchMs(url: string): Promise<number> {
  const start = performance.now();
  const response = await fetch(url);
  const body = await response.arrayBuffer();
  if (!response.ok) throw new Error(`${url} gave ${response.status}: ${Buffer.from(body).toString().slice(0, 200)}`);
  return performance.now() - start;
}

/**
 * Measures from the start of navigation to the first frame after the last streamed part has replaced its placeholder.
 */
const PAINT_OBSERVER_SCRIPT = `window.painted = new Promise((resolve) => {
  const look = () => document.readyState !== "loading" && document.querySelector("main") && !document.querySelector("main template[id]")
    ? setTimeout(() => resolve(performance.now()))
    : requestAnimationFrame(look);
  requestAnimationFrame(look);
})`;

async function measurePaintMs(page: Page, url: string): Promise<number> {
  await page.goto(url, { waitUntil: "commit" });
  const ms = await page.evaluate<number>("window.painted");
  await page.waitForLoadState();
  // Wait until idle, so that this page's deferred work does not count against the next page.
  await page.waitForTimeout(100);
  await page.evaluate("new Promise((resolve) => requestIdleCallback(resolve))");
  return ms;
}

/** Runs `task` while the queue holds 100,000 traces that never become due. */
async function runWithFullQueue<T>(directory: string, task: () => Promise<T>): Promise<T> {
  const client = getSqliteClient(connectSqlite(path.join(directory, "ragcause.db"), true));
  client.exec(`with recursive n(i) as (select 1 union all select i + 1 from n limit 100000)
    insert or ignore into jobs (trace_id, kind, project, id, priority, due_at, failure_count)
    select printf('never%027d', i), 'analysis', '', '', 2, 9e15, 0 from n`);
  try {
    return await task();
  } finally {
    client.exec("delete from jobs where trace_id like 'never%'").close();
  }
}

const server = await spawnServer({ data: dataDirectory });
const baseUrl = server.url;
let isFinished = false;
let loadPromise: Promise<void> | undefined;
try {
  const { routes, pages } = await buildReadBenchmarkCases(baseUrl);
  if (values["under-load"]) {
    const traffic = new TrafficGenerator();
    const getNextBody = createBodyReplayer(Array.from({ length: 100 }, () => traffic.buildProtobufRequest()));
    loadPromise = sendAllRequests(createHttpSender(server.otlpUrl), () => (isFinished ? undefined : getNextBody()));
  }
  const selectCases = (cases: typeof routes) =>
    Object.entries(cases).filter(([name]) => values.only.some((text) => name.includes(text)));
  const getCaseUrl = (paths: string | string[], iteration: number): string =>
    baseUrl + (typeof paths === "string" ? paths : paths[iteration % paths.length]);

  if (!values["pages-only"]) {
    printRow("API route", "First, ms", "Median, ms", "p95, ms");
    printRow("---", "---:", "---:", "---:");
    for (const [name, paths] of selectCases(routes))
      printRow(
        name,
        ...(await measureLatencies((iteration) => measureFetchMs(getCaseUrl(paths, iteration)), 60, 1500)),
      );
    // These responses are cached until the data changes. Withdrawing a vote invalidates the cache.
    const [{ traceId }] = (await server.get("/api/v1/answers?limit=1")).items;
    for (const [name, paths] of selectCases(routes).filter(([name]) =>
      /^(Mix by release|Comparison|Documents,)/.test(name),
    )) {
      const measureUncachedMs = async (): Promise<number> => {
        await server.post("/api/v1/feedback", { traceId, rating: null });
        return measureFetchMs(getCaseUrl(paths, 0));
      };
      printRow(`${name}, after a change`, ...(await measureLatencies(measureUncachedMs, 60, 1000)));
    }
    if (!loadPromise && values.only.some((text) => "Status".includes(text)))
      printRow(
        "Status, 100,000 traces queued",
        ...(await runWithFullQueue(dataDirectory, () =>
          measureLatencies(() => measureFetchMs(`${baseUrl}/api/v1/status`), 60, 250),
        )),
      );
    console.log();
  }
  if (selectCases(pages).length) {
    const browser = await chromium.launch({ executablePath: findChromium() });
    try {
      const page = await browser.newPage({ viewport: { width: 1440, height: 900 } });
      await page.addInitScript(PAINT_OBSERVER_SCRIPT);
      printRow("Page", "Server first, ms", "Server median", "Server p95", "Painted median", "Painted p95");
      printRow("---", "---:", "---:", "---:", "---:", "---:");
      for (const [name, paths] of selectCases(pages)) {
        await page.goto("about:blank");
        const serverTimes = await measureLatencies(
          (iteration) => measureFetchMs(getCaseUrl(paths, iteration)),
          60,
          2500,
        );
        const [, ...paintTimes] = await measureLatencies(
          (iteration) => measurePaintMs(page, getCaseUrl(paths, iteration)),
          20,
          3000,
        );
        printRow(name, ...serverTimes, ...paintTimes);
      }
    } finally {
      await browser.close();
    }
  }
} finally {
  isFinished = true;
  await loadPromise;
  await server.stop();
}
