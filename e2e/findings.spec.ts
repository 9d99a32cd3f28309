import { expect } from "@playwright/test";
import { openPage, test } from "./browser-test";
import { REFUNDS, sendAnswers } from "./send-answers";

test("an answer shows the difference between two chunks, its scores, and a rule added in the settings", async ({
  page,
  server,
}) => {
  const chunks = [REFUNDS, REFUNDS.replace("14", "30")];
  const [id] = await sendAnswers(server, [{ question: "When are refunds paid?", answer: REFUNDS, chunks }]);

  await openPage(page, "/settings?tab=diagnosis");
  await page.getByLabel("New rule").fill('Never say "warehouse".');
  await page.getByRole("button", { name: "Add", exact: true }).click();
  await expect(page.getByText("Checked for forbidden word")).toBeVisible();
  await server.waitUntilIdle();

  await openPage(page, `/answers/${id}`);
  await expect(page.getByRole("region", { name: "Chunk diff" }).locator("mark")).toHaveText(["14", "30"]);
  await expect(page.getByRole("region", { name: "Scores" })).toContainText("Faithfulness1.00");
  await expect(page.getByRole("region", { name: "Rules" }).getByRole("listitem").first()).toContainText(
    /Failed.*warehouse/,
  );
});
