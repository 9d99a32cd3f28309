import { expect } from "@playwright/test";
import { openPage, test } from "./browser-test";
import { SUPPORTED_EXCHANGE, sendAnswers, sendThumbsDown } from "./send-answers";
import { diagnoseVerbatim, startMockLlm } from "./mock-llm";

test("a doubtful cause offers the LLM, which one form tests and turns on", async ({ page, server }) => {
  const llm = await startMockLlm((input, { headers }) =>
    headers.authorization === "Bearer right" ? diagnoseVerbatim(input) : 401,
  );
  using _server = { [Symbol.dispose]: llm.stop };
  const [id] = await sendAnswers(server, [SUPPORTED_EXCHANGE]);
  await sendThumbsDown(server, id, "No good");
  const offerLink = page.getByRole("link", { name: "Connect your LLM" });
  await openPage(page, "/inbox");
  await expect(offerLink).toBeVisible();
  await openPage(page, `/answers/${id}`);
  await offerLink.click();

  const form = page.locator("form", { has: page.getByLabel("API key") });
  await form.getByLabel("Base URL").fill(llm.url);
  await form.getByLabel("Model").fill("m");
  await form.getByLabel("API key").fill("wrong");
  await form.getByRole("button", { name: "Test" }).click();
  await expect(form).toContainText("returned HTTP 401: check the API key");
  await form.getByLabel("API key").fill("right");
  await form.getByRole("button", { name: "Test" }).click();
  await expect(form).toContainText("diagnosed an example correctly");
  expect(llm.listAnswerRequests()).toEqual([]);

  await form.getByRole("button", { name: "Save and turn on" }).click();
  await expect(page.getByText("The judge is running.")).toBeVisible({ timeout: 20_000 });
  await form.getByLabel("Base URL").fill(`${llm.url}/other`);
  await form.getByRole("button", { name: "Save and turn on" }).click();
  await expect(form).toContainText("Not saved. Field “API key” was stored for the previous URL.");

  await openPage(page, `/answers/${id}`);
  await expect(page.getByRole("region", { name: "Verdict" })).toContainText("Diagnosed by the LLM", {
    timeout: 20_000,
  });
  await expect(offerLink).toBeHidden();
});
