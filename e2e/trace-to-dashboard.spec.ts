import { expect } from "@playwright/test";
import { locateQuestionLinks, openPage, test } from "./browser-test";
import {
  SUPPORTED_EXCHANGE,
  REFUNDS,
  sendAnswers,
  SHIPPING,
  sendThumbsDown,
  UNSUPPORTED_EXCHANGE,
} from "./send-answers";

test.use({ ownServer: { args: [] } });

test("a trace and a thumbs-down lead to a cause on screen and a bar in the chart", async ({ page, server }) => {
  await openPage(page, "/");
  await expect(page).toHaveURL(/\/inbox$/);
  await expect(page.getByText(`OTEL_EXPORTER_OTLP_ENDPOINT=${server.otlpUrl}`)).toBeVisible();

  await sendAnswers(server, [SUPPORTED_EXCHANGE]);
  await expect(page.getByText("Nothing to review")).toBeVisible();

  await page.getByRole("searchbox").fill("half-typed");
  const [traceId] = await sendAnswers(server, [UNSUPPORTED_EXCHANGE]);
  await sendThumbsDown(server, traceId, "Support told me two weeks.");
  await expect(page.getByText("Support told me two weeks.")).toBeVisible();
  await expect(locateQuestionLinks(page)).toHaveText([UNSUPPORTED_EXCHANGE.question]);
  await expect(page.getByRole("searchbox")).toHaveValue("half-typed");
  await expect(page.getByRole("searchbox")).toBeFocused();

  await page.getByRole("link", { name: "Open", exact: true }).click();
  await expect(page).toHaveURL(/\/answers\//);
  const verdict = page.getByRole("region", { name: "Verdict" });
  await expect(verdict.getByRole("heading")).toHaveText("Unsupported claim");
  await expect(verdict).toContainText(/Proven|Suspected/);
  await expect(verdict).toContainText("word checker");
  await expect(verdict).toContainText("60");

  const highlight = page.getByRole("region", { name: "Chunks" }).locator("mark");
  await expect(highlight).toHaveText(REFUNDS);
  await page.getByRole("link", { name: SHIPPING }).click();
  await expect(highlight).toHaveText(SHIPPING);
  await page.keyboard.press("Shift+Tab");
  await expect(highlight).toHaveText(REFUNDS);

  await page.getByRole("link", { name: "Releases" }).click();
  await page.getByRole("link", { name: "1.0.0, Unsupported claim: 1 of 2 diagnosed answers" }).click();
  await expect(locateQuestionLinks(page)).toHaveText([UNSUPPORTED_EXCHANGE.question]);
});
