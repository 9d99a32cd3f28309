import { once } from "node:events";
import { createServer } from "node:http";
import { expect } from "@playwright/test";
import { openPage, test } from "./browser-test";
import { generateTraceId } from "./otlp";
import { callApiOrThrow } from "./auth-client";
import { SUPPORTED_EXCHANGE, sendAnswers } from "./send-answers";

test("a form that was opened earlier does not undo another admin's changes", async ({ page, server }) => {
  const path = `/settings/masking?project=${server.project}`;
  const getMasking = async () => (await callApiOrThrow(server, `GET ${path}`)).value;
  // Without live updates the page stays stale, as in a background tab.
  await page.route("**/api/v1/status", (route) => route.abort());
  await openPage(page, "/settings?tab=data");
  const form = page.locator("form", { has: page.getByLabel("Email addresses") });

  await callApiOrThrow(server, `PUT ${path}`, { emails: true });
  await form.getByLabel("Phone numbers").check();
  await form.getByRole("button", { name: "Save" }).click();
  await expect(form).toContainText("Saved.");
  expect(await getMasking()).toMatchObject({ emails: true, phones: true });
  await expect(form.getByLabel("Email addresses")).toBeChecked();

  await callApiOrThrow(server, `PUT ${path}`, { patterns: ["THEIRS"] });
  await form.getByLabel("Custom patterns").fill("MINE");
  await form.getByRole("button", { name: "Save" }).click();
  await expect(form).toContainText("Not saved. Field “Custom patterns” was changed by another user");
  await expect(form.getByRole("note")).toContainText("changed this to THEIRS");
  expect((await getMasking()).patterns).toEqual(["THEIRS"]);

  await form.getByRole("button", { name: "keep yours" }).click();
  await form.getByRole("button", { name: "Save" }).click();
  await expect(form).toContainText("Saved.");
  expect(await getMasking()).toMatchObject({ emails: true, phones: true, patterns: ["MINE"] });
});

test("a webhook test uses the unsaved URL, and a failure replaces an earlier success", async ({ page, server }) => {
  const paths = [];
  let status = 200;
  await using webhook = createServer((request, response) => {
    paths.push(request.url);
    response.writeHead(status, { connection: "close" }).end();
  });
  await once(webhook.listen(0, "127.0.0.1"), "listening");
  const origin = `http://127.0.0.1:${webhook.address().port}`;
  await callApiOrThrow(server, `PUT /settings/alerts?project=${server.project}`, { url: `${origin}/saved` });
  await openPage(page, "/settings?tab=notifications");
  const sendTest = () => page.getByRole("button", { name: "Send a test" }).click();

  await sendTest();
  await expect(page.getByText("webhook accepted")).toBeVisible();
  status = 404;
  await sendTest();
  await expect(page.getByText(/returned HTTP 404/)).toBeVisible();
  await expect(page.getByText("webhook accepted")).toBeHidden();

  status = 200;
  await page.getByLabel(/^Webhook/).fill(`${origin}/typed`);
  await expect(page.getByText(/returned HTTP 404/)).toBeHidden();
  await sendTest();
  await expect(page.getByText("Save to use it")).toBeVisible();
  await fetch(`${server.url}/api/v1/alerts/test?project=${server.project}`, { method: "POST" });
  expect(paths).toEqual(["/saved", "/saved", "/typed", "/saved"]);
});

test("an unknown environment is refused, or shown as unwatched", async ({ page, server }) => {
  await callApiOrThrow(server, `PUT /settings/alerts?project=${server.project}`, { environments: ["prod"] });
  await sendAnswers(server, [SUPPORTED_EXCHANGE], { "deployment.environment.name": "production" });
  await openPage(page, "/settings?tab=notifications");
  const form = page.locator("form", { has: page.getByLabel("Inactivity timeout") });
  const saveEnvironments = async (text: string) => {
    await form.getByLabel("Environments").fill(text);
    await form.getByRole("button", { name: "Save" }).click();
  };
  await saveEnvironments("prodution");
  await expect(form).toContainText('unknown environment "prodution". This project has: production.');
  await expect(page.getByText("Nothing is monitored in “prod”")).toBeVisible();
  await saveEnvironments("production");
  await expect(form).toContainText("Saved.");
  await expect(page.getByText("Nothing is monitored")).toBeHidden();
});

test("a retention period is saved only after the number of answers that it deletes is confirmed", async ({
  page,
  server,
}) => {
  await sendAnswers(server, [SUPPORTED_EXCHANGE, SUPPORTED_EXCHANGE]);
  const getRetention = async () =>
    (await callApiOrThrow(server, `GET /settings/retention?project=${server.project}`)).value;
  await openPage(page, "/settings?tab=data");
  const form = page.locator("form", { has: page.getByLabel("Delete traces after") });
  const saveButton = form.getByRole("button", { name: "Save" });
  await form.getByLabel("Delete traces after").fill("0.000000001");

  const messages = [];
  page.once("dialog", (dialog) => messages.push(dialog.message()) && dialog.dismiss());
  await saveButton.click();
  await expect.poll(() => messages).toEqual([expect.stringContaining("deletes 2 answers")]);
  await expect(saveButton).toBeEnabled();
  expect(await getRetention()).toEqual({});

  page.once("dialog", (dialog) => dialog.accept());
  await saveButton.click();
  await expect(form).toContainText("Saved.");
  expect(await getRetention()).toEqual({ days: 1e-9 });
});

test("deleting an end user reports what was deleted", async ({ page, server }) => {
  await callApiOrThrow(server, "POST /feedback", {
    traceId: generateTraceId(),
    rating: "down",
    userId: server.project,
  });
  await sendAnswers(server, [SUPPORTED_EXCHANGE]);
  await openPage(page, "/settings?tab=data");
  await page.getByLabel("User id").fill(server.project);
  page.once("dialog", (dialog) => dialog.accept());
  await page.getByRole("button", { name: "Delete their data" }).click();
  await expect(page.getByText("Deleted 0 traces, 1 vote, 0 golden cases")).toBeVisible();
});
