import { execSync } from "node:child_process";
import { text } from "node:stream/consumers";
import { expect } from "@playwright/test";
import { locateQuestionLinks, openPage, test } from "./browser-test";
import { createTestApiKey, buildBearerHeader, sendHttpRequest } from "./auth-client";
import { SUPPORTED_EXCHANGE, REFUNDS, sendAnswers } from "./send-answers";

test("the setup page updates as spans arrive, and shows the setting for each missing item", async ({
  page,
  server,
}) => {
  await openPage(page, "/setup");
  const intakeStatus = page.getByRole("region", { name: "Received data" });
  await expect(intakeStatus).toContainText("Waiting for the first span");
  await page.getByRole("button", { name: "Langfuse" }).click();
  await expect(page.getByText(`LANGFUSE_BASE_URL=${server.otlpUrl}`)).toBeVisible();

  await fetch(`${server.otlpUrl}/v1/traces`, { method: "POST", body: "plain text" });
  await expect(intakeStatus).toContainText("Content-Type must be");

  await sendAnswers(
    server,
    [{ ...SUPPORTED_EXCHANGE, chunks: Array.from({ length: 140 }, (_, i) => `${REFUNDS} ${i}`) }],
    {
      "service.version": "",
    },
  );
  await expect(intakeStatus).toContainText("Spans are arriving");
  await expect(intakeStatus).toContainText("retrieve 1");
  await expect(intakeStatus).toContainText("OTEL_SPAN_ATTRIBUTE_COUNT_LIMIT");
  await expect(intakeStatus).toContainText("service.version=");
  await expect(intakeStatus).not.toContainText("No prompt version");
  await expect(page.getByText("LANGFUSE_BASE_URL")).toBeVisible();
});

test.describe(() => {
  test.use({ ownServer: { args: ["--url", "https://ragcause.example.com"] } });

  test("on a new team server, keys go to its HTTPS address and are pinned to no project", async ({ page, server }) => {
    await openPage(page, "/settings?tab=access");
    await expect(page.getByLabel("Project of the key")).toHaveValue("");
    const setup = await sendHttpRequest(
      server.url,
      "GET /setup",
      buildBearerHeader(await createTestApiKey(server, "read")),
    );
    expect(setup.text).toContain("OTEL_EXPORTER_OTLP_ENDPOINT=https://ragcause.example.com");
  });

  test("masking that is set before the first trace goes to the project that will send it", async ({ page, server }) => {
    await openPage(page, "/settings?tab=data");
    await expect(page.getByLabel("Email addresses")).toHaveCount(0);
    await page.getByLabel("Project to set up").fill("support");
    await page.getByRole("button", { name: "Open its settings" }).click();
    await page.getByLabel("Email addresses").check();
    await page.getByRole("button", { name: "Save" }).first().click();
    await expect
      .poll(() => server.get("/api/v1/settings/masking?project=support"))
      .toMatchObject({ value: { emails: true } });
  });
});

test("a CSV file is previewed, corrected, imported and exported", async ({ page, server }) => {
  const selectFile = (content: string) =>
    page
      .getByLabel("File to import")
      .setInputFiles({ name: "bad.csv", mimeType: "text/csv", buffer: Buffer.from(content) });
  const csv = `User input;Response;Contexts\nWhen; or never?;Soon.;${REFUNDS}\n`;
  await openPage(page, "/setup/import");
  await selectFile(csv);
  await expect(page.getByText("row 2: has 4 cells")).toBeVisible();
  await expect(page.getByRole("button", { name: "Import", exact: true })).toHaveCount(0);

  await selectFile(csv.replace("When; or never?", '"When; or never?"'));
  await expect(page.getByRole("cell", { name: "When; or never?" }).last()).toBeVisible();
  await expect(page.getByText(`“${server.project}” is a new project.`)).toBeVisible();
  await page.getByRole("button", { name: "Import", exact: true }).click();
  await expect(page.getByText(`Imported 1 row into ${server.project}.`)).toBeVisible();
  await page.getByRole("link", { name: "Open the answers" }).click();
  await expect(locateQuestionLinks(page)).toHaveText(["When; or never?"]);

  await page.getByRole("button", { name: "Export" }).click();
  const download = page.waitForEvent("download");
  await page.getByRole("link", { name: "CSV" }).click();
  expect(await text(await (await download).createReadStream())).toContain('"When; or never?","Soon."');
});

test("a table with unknown column names is mapped in the preview, imported and undone", async ({ page, server }) => {
  await openPage(page, "/setup/import");
  const buffer = Buffer.from(`Col A,Col B,Sources\nWhen?,It is paid soon.,${REFUNDS}\n`);
  await page.getByLabel("File to import").setInputFiles({ name: "sheet.csv", mimeType: "text/csv", buffer });
  await expect(page.getByLabel("Read Sources as")).toHaveValue("chunks");
  await page.getByLabel("Read Col A as").selectOption("question");
  await expect(page.getByText("no row has an answer")).toBeVisible();
  await page.getByLabel("Read Col B as").selectOption("answer");
  await page.getByRole("button", { name: "Import", exact: true }).click();
  await expect(page.getByText(`Imported 1 row into ${server.project}.`)).toBeVisible();

  page.once("dialog", (dialog) => dialog.accept());
  await page.getByRole("button", { name: "Undo the import of sheet.csv" }).click();
  await expect(page.getByText("Deleted 1 imported trace.")).toBeVisible();
  await expect(page.getByRole("link", { name: "Open the answers" })).toHaveCount(0);
});

test.describe(() => {
  test.use({ ownServer: { args: ["--demo"] } });

  test("with the demo loaded, the setup page reports on the user's own traces, and one click deletes only the demo", async ({
    page,
    server,
  }) => {
    await expect.poll(async () => (await server.get("/api/v1/status")).demo, { timeout: 60_000 }).toBe("ready");
    await openPage(page, "/setup?project=demo");
    const intakeStatus = page.getByRole("region", { name: "Received data" });
    await expect(intakeStatus).toContainText("Waiting for the first span");
    await expect(intakeStatus).not.toContainText("Nothing is missing");

    await sendAnswers(server, [SUPPORTED_EXCHANGE], { "service.version": "" });
    await expect(intakeStatus).toContainText("for “shop”");
    await expect(intakeStatus).toContainText("service.version=");
    await intakeStatus.getByRole("link", { name: "Open them" }).click();
    await expect(locateQuestionLinks(page)).toHaveText([SUPPORTED_EXCHANGE.question]);

    await openPage(page, "/setup?project=shop");
    execSync((await page.locator("pre", { hasText: "curl -sS" }).first().textContent())!);
    await expect(page).toHaveURL(/\/setup\?project=sample$/);
    await intakeStatus.getByRole("link", { name: "Open them" }).click();
    await expect(locateQuestionLinks(page)).toHaveText(["When are refunds paid?"]);

    await openPage(page, "/inbox?project=demo");
    await expect(page.getByText("Synthetic demo data")).toBeVisible();
    await expect(locateQuestionLinks(page).first()).toBeVisible();
    await page.getByRole("button", { name: "Delete the demo" }).click();
    await expect(page.getByLabel("Project").getByRole("option")).toHaveText([/shop|sample/, /shop|sample/]);
    await expect(page.getByText("Synthetic demo data")).toBeHidden();
    await openPage(page, "/answers?project=shop");
    await expect(locateQuestionLinks(page)).toHaveText([SUPPORTED_EXCHANGE.question]);
  });
});
