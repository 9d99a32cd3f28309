import { expect } from "@playwright/test";
import { locateQuestionLinks, openPage, test } from "./browser-test";
import {
  SUPPORTED_EXCHANGE,
  REFUNDS,
  REFUSED_EXCHANGE,
  sendAnswers,
  sendRows,
  sendThumbsDown,
  UNSUPPORTED_EXCHANGE,
} from "./send-answers";

const buildReleaseLabels = (release: string | undefined, environment?: string) => ({
  "service.version": release,
  "deployment.environment.name": environment,
});

test("every bar and count opens exactly its answers, in one environment", async ({ page, server }) => {
  const [traceId] = await sendAnswers(
    server,
    [UNSUPPORTED_EXCHANGE, UNSUPPORTED_EXCHANGE, REFUSED_EXCHANGE, SUPPORTED_EXCHANGE],
    buildReleaseLabels("v9 & more"),
  );
  await sendThumbsDown(server, traceId, "Wrong.");
  await sendAnswers(server, [UNSUPPORTED_EXCHANGE, SUPPORTED_EXCHANGE], buildReleaseLabels(undefined));
  await sendAnswers(
    server,
    [UNSUPPORTED_EXCHANGE, UNSUPPORTED_EXCHANGE, UNSUPPORTED_EXCHANGE],
    buildReleaseLabels("v9 & more", "staging"),
  );

  await openPage(page, "/releases");
  const bars = page.getByRole("figure").getByRole("link", { name: ": " });
  const counts = page.getByRole("region", { name: /Counts|working cause|Other outcomes/ }).getByRole("link");
  await expect(page.getByRole("link", { name: "v9 & more, Unsupported claim: 2 of 4 diagnosed answers" })).toHaveText(
    "50.0",
  );
  await expect(
    page.getByRole("link", { name: "v9 & more, Unsupported claim: 2 of 3 failed or undetermined answers" }),
  ).toHaveText("66.7%");
  await expect(bars).toHaveCount(6);
  await expect(counts).toHaveCount(12);
  const links = await bars.or(counts).evaluateAll((elements) =>
    elements.map((link) => ({
      href: link.getAttribute("href")!,
      count: parseInt(link.getAttribute("aria-label")?.split(": ")[1] ?? link.firstChild!.textContent!),
    })),
  );
  for (const { href, count } of links) {
    const listHtml = await (await page.request.get(href)).text();
    expect(listHtml.match(/<a [^>]*href="\/answers\//g), href).toHaveLength(count);
  }

  await page.getByLabel("Environment").selectOption("staging");
  await page.getByRole("link", { name: "Unsupported claim: 3 of 3 diagnosed answers" }).click();
  await expect(locateQuestionLinks(page)).toHaveCount(3);
});

test("releases are paginated in the order that they first appeared", async ({ page, server }) => {
  const names = Array.from({ length: 23 }, (_, n) => `v${n + 1}`);
  await Promise.all(
    names.map((name, day) =>
      sendAnswers(
        server,
        [{ ...UNSUPPORTED_EXCHANGE, time: new Date(Date.UTC(2026, 0, day + 1)).toISOString() }],
        buildReleaseLabels(name),
      ),
    ),
  );
  await openPage(page, "/releases");
  const releaseRows = page.getByRole("region", { name: "Counts" }).getByRole("rowheader");
  await expect(releaseRows).toHaveText([...names.slice(3), "All others"]);
  const locateCompareLink = (name) => page.getByRole("link", { name: `Compare ${name} with the one before` }).first();
  await expect(locateCompareLink("v4")).toHaveAttribute("href", /baseline=v3/);
  await page.getByRole("link", { name: "Older" }).click();
  await expect(releaseRows).toHaveText([...names.slice(0, 3), "All others"]);
  await page.getByLabel("Search releases").fill("V2 ");
  await page.keyboard.press("Enter");
  await expect(releaseRows).toHaveText(["v2", ...names.slice(19), "All others"]);
  await locateCompareLink("v20").click();
  await expect(page.getByRole("region", { name: "Verdict" })).toContainText("from v19");

  await openPage(page, "/releases?from=2026-01-02&to=2026-01-04");
  await expect(page.getByRole("button", { name: "Dates: from Jan 2, 2026, before Jan 4, 2026" })).toBeVisible();
  await page.getByRole("link", { name: "Compare v3 with the one before" }).click();
  await expect(page).toHaveURL(/from=2026-01-02.*baseline=v2&candidate=v3/);
  await expect(page.getByRole("region", { name: "Verdict" })).toContainText("v3 shows no significant change from v2");
});

test("a comparison says what rose, and shows the same question from both releases", async ({ page, server }) => {
  await sendAnswers(
    server,
    Array(15).fill({ ...UNSUPPORTED_EXCHANGE, answer: REFUNDS, time: "2026-01-01T00:00:00Z" }),
    buildReleaseLabels("a"),
  );
  const [traceId] = await sendAnswers(server, Array(15).fill(UNSUPPORTED_EXCHANGE), buildReleaseLabels("b"));
  await server.post(`/api/v1/answers/${traceId}/review`, { cause: "none" });
  await openPage(page, "/releases");
  await expect(page.getByRole("region", { name: "Latest release" })).toContainText(
    /100\.0 per 100.*After review: 93\.3/,
  );
  await page.getByRole("link", { name: "See what changed" }).click();
  await expect(page.getByRole("region", { name: "Shared questions" })).toContainText(
    /Open in a.*14 days.*Open in b.*60 days/,
  );
  await expect(page.getByRole("region", { name: "Verdict" })).toContainText(
    "b is worse than a: unsupported claims rose",
  );
  await expect(page.getByRole("row", { name: "Broken instruction" }).first()).toContainText("None in either");
  await page.getByRole("link", { name: "Swap the two releases" }).click();
  await expect(page.getByRole("region", { name: "Verdict" })).toContainText(/a is better than b.*is backwards/);
});

test("by day, old answers are counted, and a tap opens the point under it", async ({ browser, server }) => {
  const days = ["2026-01-01", "2026-04-11", "2026-07-20"];
  await sendAnswers(
    server,
    days.map((day) => ({
      ...REFUSED_EXCHANGE,
      question: `${REFUSED_EXCHANGE.question} (${day})`,
      time: `${day}T12:00:00Z`,
    })),
  );
  await using context = await browser.newContext({
    baseURL: server.url,
    hasTouch: true,
    isMobile: true,
    viewport: { width: 390, height: 800 },
  });
  const page = await context.newPage();
  for (const [index, day] of days.entries()) {
    await openPage(page, `/releases?by=day&project=${server.project}`);
    await expect(page.getByRole("region", { name: "Counts" }).getByRole("rowheader")).toHaveCount(3);
    const chart = page.getByRole("figure").first();
    const dots = chart.locator(".recharts-line-dot");
    await expect(dots).toHaveCount(3);
    const tapDot = async (dotIndex: number, offsetX = 0) => {
      const { x, y, width, height } = await dots.nth(dotIndex).boundingBox();
      await page.touchscreen.tap(x + width / 2 + offsetX, y + height / 2);
    };
    // A day with no answers opens nothing, and leaves the chart with another active point.
    await tapDot(1, 40);
    await tapDot(index, -5);
    await expect(page).toHaveURL(new RegExp(`/answers\\?.*from=${day}`));
  }
});

test("a label with many values has a menu that searches them, and the list sorts by latency", async ({
  page,
  server,
}) => {
  const { question, answer, chunks } = SUPPORTED_EXCHANGE;
  sendRows(
    server,
    "import",
    Array.from({ length: 60 }, (_, n) => ({ question, answer, chunks, route: `route-${n}` })),
  );
  await sendAnswers(server, [{ ...UNSUPPORTED_EXCHANGE, time: "2026-01-01T00:00:00Z" }]);
  await openPage(page, "/answers");
  await page.getByRole("link", { name: "Latency" }).click();
  await expect(page.getByRole("row").nth(1)).toContainText("900 ms");
  await page.getByRole("button", { name: "Route" }).click();
  await expect(page.getByText("All others: 11 answers")).toBeVisible();
  await expect(page.getByRole("combobox", { name: "Search Route" })).toBeFocused();
  await page.keyboard.type("BILL");
  await page.keyboard.press("Enter");
  await expect(page).toHaveURL(/sort=duration&route=billing/);
  await expect(locateQuestionLinks(page)).toHaveCount(1);
});
