import { expect } from "@playwright/test";
import { locateQuestionLinks, openPage, test } from "./browser-test";
import { SUPPORTED_EXCHANGE, REFUSED_EXCHANGE, sendAnswers, UNSUPPORTED_EXCHANGE } from "./send-answers";

const addQuestionNumber = (exchange: typeof SUPPORTED_EXCHANGE, n: number) => ({
  ...exchange,
  question: `${exchange.question} (${n})`,
});

test("previous and next stay inside the filter", async ({ page, server }) => {
  const exchanges = [
    UNSUPPORTED_EXCHANGE,
    SUPPORTED_EXCHANGE,
    UNSUPPORTED_EXCHANGE,
    REFUSED_EXCHANGE,
    UNSUPPORTED_EXCHANGE,
    SUPPORTED_EXCHANGE,
  ].map(addQuestionNumber);
  await sendAnswers(server, exchanges);
  await openPage(page, "/answers");
  await page.getByLabel("Cause").selectOption("unsupported");
  await expect(page).toHaveURL(/cause=unsupported/);
  const unsupportedQuestions = [4, 2, 0].map((n) => exchanges[n].question);
  await expect(locateQuestionLinks(page)).toHaveText(unsupportedQuestions);

  const question = page.getByRole("region", { name: "Question" });
  await locateQuestionLinks(page).first().click();
  await expect(page.getByRole("button", { name: "Previous" })).toBeDisabled();
  await page.getByRole("link", { name: "Next" }).click();
  await expect(question).toHaveText(unsupportedQuestions[1]);
  await page.keyboard.press("j");
  await expect(question).toHaveText(unsupportedQuestions[2]);
  await expect(page.getByRole("button", { name: "Next" })).toBeDisabled();
  await page.getByRole("link", { name: "Previous" }).click();
  await expect(question).toHaveText(unsupportedQuestions[1]);
});

test("pagination works in both directions and lists each answer once", async ({ page, server }) => {
  const exchanges = Array.from({ length: 110 }, (_, n) => addQuestionNumber(SUPPORTED_EXCHANGE, n));
  await sendAnswers(server, exchanges);
  const questions = exchanges.map(({ question }) => question).reverse();
  await openPage(page, "/answers");
  await expect(page.getByText("110 answers")).toBeVisible();
  for (const [linkName, firstIndex] of [
    ["Older", 50],
    ["Older", 100],
    ["Newer", 50],
    ["Newer", 0],
  ] as const) {
    await page.getByRole("link", { name: linkName }).click();
    await expect(locateQuestionLinks(page)).toHaveText(questions.slice(firstIndex, firstIndex + 50));
  }
});

test("search finds words, and a pasted traceparent lands on its answer whatever the filter", async ({
  page,
  server,
}) => {
  const [traceId] = await sendAnswers(server, [SUPPORTED_EXCHANGE, REFUSED_EXCHANGE]);
  await openPage(page, "/inbox");
  await page.getByRole("searchbox").fill("limescale");
  await page.keyboard.press("Enter");
  await expect(page).toHaveURL(/q=limescale/);
  await expect(locateQuestionLinks(page)).toHaveText([REFUSED_EXCHANGE.question]);

  await page.getByRole("searchbox").fill(`00-${traceId}-00f067aa0ba902b7-01`);
  await page.keyboard.press("Enter");
  await expect(page.getByRole("region", { name: "Question" })).toHaveText(SUPPORTED_EXCHANGE.question);
});

test("times and days are in UTC, and a range of days leaves out its end", async ({ page, server }) => {
  const times = ["2026-03-28T23:59:00Z", "2026-03-29T00:00:00Z", "2026-03-29T23:45:00Z", "2026-03-30T00:00:00Z"];
  await sendAnswers(
    server,
    times.map((time) => ({ ...SUPPORTED_EXCHANGE, time })),
  );
  await openPage(page, "/answers");
  await page.getByRole("button", { name: "Dates" }).click();
  await page.getByLabel("On or after").fill("2026-03-29");
  await page.getByLabel("Before").fill("2026-03-30");
  await page.getByRole("button", { name: "Apply" }).click();
  await expect(page.getByRole("columnheader", { name: "Time (UTC)" })).toBeVisible();
  await expect(page.locator("time")).toHaveText(["Mar 29, 2026, 23:45", "Mar 29, 2026, 00:00"]);
});

test("an invalid query parameter shows an error that names it", async ({ page, server }) => {
  await sendAnswers(server, [SUPPORTED_EXCHANGE, UNSUPPORTED_EXCHANGE]);
  await openPage(page, "/answers?cause=typo&from=yesterday&flagged=true");
  await expect(page.getByText("cause=typo must be one of error, route")).toBeVisible();
  await expect(page.getByText("from=yesterday must be a date")).toBeVisible();
  await page.getByRole("link", { name: "Continue without it" }).click();
  await expect(locateQuestionLinks(page)).toHaveText([UNSUPPORTED_EXCHANGE.question]);

  await openPage(page, "/answers?cursor=typo");
  await expect(page.getByText("cursor=typo")).toBeVisible();
  await openPage(page, "/answers/typo");
  await expect(page.getByText("Answer not found")).toBeVisible();
});

test("the inbox shows Offline when the server is unreachable, and keeps its content", async ({ page, server }) => {
  await sendAnswers(server, [UNSUPPORTED_EXCHANGE]);
  await openPage(page, "/inbox");
  await page.route("**/api/v1/status", (route) => route.abort());
  await expect(page.getByText("Offline")).toBeVisible();
  await expect(locateQuestionLinks(page)).toHaveText([UNSUPPORTED_EXCHANGE.question]);
  await page.unrouteAll();
  await expect(page.getByText("Live", { exact: true })).toBeVisible();
});

test("an answer dated in the future is listed at the time that it arrived", async ({ page, server }) => {
  const [traceId] = await sendAnswers(server, [{ ...UNSUPPORTED_EXCHANGE, time: "2099-01-01T00:00:00Z" }]);
  await sendAnswers(server, [{ ...SUPPORTED_EXCHANGE, time: new Date().toISOString() }]);
  await openPage(page, "/answers");
  await expect(locateQuestionLinks(page)).toHaveText([SUPPORTED_EXCHANGE.question, UNSUPPORTED_EXCHANGE.question]);
  expect(Date.parse((await server.getAnswerByTraceId(traceId)).time)).toBeLessThanOrEqual(Date.now());
});
