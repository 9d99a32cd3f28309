import { expect } from "@playwright/test";
import { openPage, test } from "./browser-test";
import { SUPPORTED_EXCHANGE, REFUNDS, sendAnswers, UNSUPPORTED_EXCHANGE } from "./send-answers";

test("the palette goes to an answer, a page and a project", async ({ page, server }) => {
  const otherProject = `${server.project}-other`;
  const [, supportedTraceId] = await sendAnswers(server, [UNSUPPORTED_EXCHANGE, SUPPORTED_EXCHANGE]);
  await sendAnswers({ ...server, project: otherProject }, [SUPPORTED_EXCHANGE]);
  const typeInPalette = async (text: string) => {
    await expect(page.getByRole("dialog")).toBeHidden();
    await page.keyboard.press("ControlOrMeta+k");
    await page.keyboard.insertText(text);
  };

  await openPage(page, "/inbox");

  await typeInPalette("is standard shipping");
  await page.getByRole("option", { name: SUPPORTED_EXCHANGE.question }).waitFor();
  for (const key of ["ArrowDown", "Enter"]) await page.keyboard.press(key);
  await expect(page).toHaveURL(new RegExp(`/answers/${supportedTraceId}`));

  await typeInPalette("zebra");
  await expect(page.getByText("No answer matches.")).toBeVisible();
  await page.keyboard.press("Escape");

  await typeInPalette("alerts");
  await page.keyboard.press("Enter");
  await expect(page).toHaveURL(`/releases/alerts?project=${server.project}`);

  await typeInPalette(otherProject);
  await page.getByRole("option", { name: `${otherProject} Project` }).click();
  await expect(page).toHaveURL(`/releases?project=${otherProject}`);
});

test("one paste of a trace id, on any page, shows the cause, the evidence and the fix without scrolling", async ({
  page,
  server,
}) => {
  const [traceId] = await sendAnswers({ ...server, project: `${server.project}-other` }, [UNSUPPORTED_EXCHANGE]);
  await sendAnswers(server, [SUPPORTED_EXCHANGE]);
  await openPage(page, "/answers");
  const searchBox = page.getByRole("searchbox");
  await searchBox.fill(`00-${traceId}-00f067aa0ba902b7-01`);
  await searchBox.press("ControlOrMeta+a");
  await searchBox.press("ControlOrMeta+x");

  for (const paste of [
    () => searchBox.press("ControlOrMeta+v"),
    () => openPage(page, "/fixes").then(() => page.keyboard.press("ControlOrMeta+v")),
  ]) {
    await paste();
    const verdict = page.getByRole("region", { name: "Verdict" });
    await expect(verdict).toContainText(/Unsupported claim.*60.*tell the model/);
    const passage = page.getByRole("region", { name: "Chunks" }).locator("mark", { hasText: REFUNDS });
    for (const locator of [verdict, page.getByRole("link", { name: "within 60 days" }), passage])
      await expect(locator).toBeInViewport({ ratio: 0.99 });
  }
});
