import { once } from "node:events";
import { createServer } from "node:http";
import { expect, test as plainTest } from "@playwright/test";
import Provider from "oidc-provider";
import { listAxeViolations, openPage, test } from "./browser-test";
import { addSignedInUser, callApiOrThrow, PASSWORD } from "./auth-client";
import { SUPPORTED_EXCHANGE, sendAnswers, UNSUPPORTED_EXCHANGE } from "./send-answers";
import { spawnServer } from "./server";

test.describe(() => {
  test.use({ ownServer: { args: [] } });

  test("an admin turns the login on, makes a key, invites a viewer, and signs out and in", async ({ page, server }) => {
    const [traceId] = await sendAnswers(server, [SUPPORTED_EXCHANGE]);
    await openPage(page, "/settings?tab=access");
    await page.getByLabel("Email").fill("owner@example.com");
    await page.getByRole("button", { name: "Create the first admin" }).click();
    await page.getByLabel("Password").fill(PASSWORD);
    expect(await listAxeViolations(page)).toEqual([]);
    await page.getByRole("button", { name: "Save and sign in" }).click();
    await page.waitForURL(/inbox/);

    await openPage(page, "/settings?tab=access");
    await page.getByLabel("Name").fill("Production");
    await page.getByRole("button", { name: "Create key" }).click();
    await expect(page.getByText(/^rgc_\w{48}$/)).toBeVisible();
    await page.getByLabel("Email").fill("kim@example.com");
    await page.getByRole("button", { name: "Assign role" }).click();
    await expect(page.getByText(/sign-in\?token=/)).toBeVisible();
    await expect(page.getByRole("rowheader", { name: "Granted the viewer role to kim@example.com" })).toBeVisible();
    await page.setViewportSize({ width: 390, height: 844 });
    const tables = page.getByRole("group", { name: "Table" });
    expect(
      await tables.evaluateAll((elements) => elements.map((table) => table.scrollWidth - table.clientWidth)),
    ).toEqual([0, 0, 0]);
    expect(await listAxeViolations(page)).toEqual([]);

    await page.getByRole("button", { name: "Sign out" }).click();
    // A status poll that gets 401 can replace the navigation with a reload, which `waitForURL` reports as an error.
    await expect(page).toHaveURL(/sign-in/);
    for (const path of ["/logo.svg", "/favicon.ico"]) {
      expect((await page.request.get(path, { maxRedirects: 0 })).headers()).toMatchObject({
        "content-type": expect.stringMatching(/^image\//),
        "cache-control": "public, max-age=86400",
      });
    }
    await page.goto(`/answers/${traceId}`);
    await page.getByLabel("Email").fill("owner@example.com");
    await page.getByLabel("Password").fill("not the password");
    await page.getByRole("button", { name: "Sign in" }).click();
    await expect(page.getByText("Incorrect email or password.")).toBeVisible();
    await page.getByLabel("Password").fill(PASSWORD);
    await page.getByRole("button", { name: "Sign in" }).click();
    await expect(page.getByText(SUPPORTED_EXCHANGE.question).first()).toBeVisible();
  });
});

plainTest("OIDC sign-in admits users with a role, and passwords work while the provider is down", async ({ page }) => {
  let handleRequest = (_request, response) => response.writeHead(503).end();
  const providerServer = createServer((request, response) => handleRequest(request, response));
  await once(providerServer.listen(0, "127.0.0.1"), "listening");
  const issuer = `http://127.0.0.1:${providerServer.address().port}`;
  const env = { RAGCAUSE_OIDC_ISSUER: issuer, RAGCAUSE_OIDC_CLIENT_ID: "rag", RAGCAUSE_OIDC_CLIENT_SECRET: "secret" };
  const server = await spawnServer({ env });
  // The provider's pages request a font from another host.
  await page.route(
    (url) => url.hostname !== "127.0.0.1",
    (route) => route.abort(),
  );
  async function signInAs(login: string) {
    await page.context().clearCookies();
    await page.goto(`${server.url}/answers?project=shop`);
    await page.getByRole("link", { name: "Sign in with SSO" }).click();
    await page.locator("[name=login]").fill(login);
    await page.locator("[name=password]").fill("any");
    await page.getByRole("button", { name: "Sign-in" }).click();
    await page.getByRole("button", { name: "Continue" }).click();
  }

  try {
    const [otherProjectTraceId] = await sendAnswers({ ...server, project: "other" }, [SUPPORTED_EXCHANGE]);
    const [ownProjectTraceId] = await sendAnswers(server, [UNSUPPORTED_EXCHANGE]);
    Object.assign(server.headers, await addSignedInUser(server, "owner@example.com", "admin"));
    await callApiOrThrow(server, "PUT /people", { email: "kim@example.com", role: "viewer", project: "shop" });
    await page.goto(`${server.url}/sign-in`);
    await page.getByRole("link", { name: "Sign in with SSO" }).click();
    await expect(page.getByText("did not respond")).toBeVisible();

    handleRequest = new Provider(issuer, {
      clients: [
        { client_id: "rag", client_secret: "secret", redirect_uris: [`${server.url}/api/v1/auth/callback/oidc`] },
      ],
      claims: { email: ["email", "email_verified"] },
      findAccount: (_, id) => ({
        accountId: id,
        claims: () => ({
          sub: id,
          email: `${id.replace("unverified ", "")}@example.com`,
          email_verified: !id.includes("unverified"),
        }),
      }),
    }).callback();
    await signInAs("stranger");
    await expect(page.getByText("No user with that email has a role here")).toBeVisible();
    await signInAs("unverified owner");
    await expect(page.getByText("did not confirm that your email is verified")).toBeVisible();
    await signInAs("Kim");
    await expect(page.getByRole("button", { name: "Sign out kim@example.com" })).toBeVisible();
    expect(page.url()).toBe(`${server.url}/answers?project=shop`);

    const mutationButtons = page.getByRole("button", {
      name: /^(?:Confirm|Mark |Add to evals|Delete|Draft|Import|Undo)/,
    });
    await openPage(page, `${server.url}/inbox`);
    for (const key of ["Enter", "1", "g", "?"]) await page.keyboard.press(key);
    await expect(page.getByRole("dialog", { name: "Keyboard shortcuts" })).toContainText("Next answer");
    await expect(page.getByRole("region", { name: "Question" })).toHaveText(UNSUPPORTED_EXCHANGE.question);
    await expect(page.getByText(/done just now|Not saved|The case was not created/)).toHaveCount(0);
    await expect(mutationButtons).toHaveCount(0);
    await openPage(page, `${server.url}/evals`);
    await expect(mutationButtons).toHaveCount(0);
    for (const [role, expectedButtons] of Object.entries({ viewer: [], reviewer: ["Confirm", "Add to evals"] })) {
      await callApiOrThrow(server, "PUT /people", { email: "kim@example.com", role, project: "shop" });
      await openPage(page, `${server.url}/answers/${ownProjectTraceId}`);
      await expect(page.getByRole("link", { name: /^Retrieved \d/ }).first()).toBeVisible();
      const names = (await mutationButtons.allInnerTexts()).map((name) => name.trim());
      expect(names.filter((name) => !name.startsWith("Mark"))).toEqual(expectedButtons);
      expect(names.includes("Mark stale or wrong")).toBe(role === "reviewer");
      await expect(page.getByRole("link", { name: "Settings" })).toHaveCount(0);
    }

    const matrixCellPath = "/inbox/calibration/answers?grader=cause&truth=none&said=none&project=other";
    for (const path of [
      `/answers/${otherProjectTraceId}`,
      `/answers/${otherProjectTraceId}?project=other`,
      "/fixes?project=other",
      matrixCellPath,
    ]) {
      expect((await page.goto(server.url + path))?.status(), path).toBe(404);
      await expect(page.getByText("a project that you have no role in")).toBeVisible();
    }
  } finally {
    await server.stop();
    providerServer.close();
  }
});
