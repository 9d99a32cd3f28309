import { expect, test } from "vitest";
import { sendHttpRequest, callApiOrThrow } from "./auth-client";
import { startSharedServer } from "./shared-server";

const server = await startSharedServer();

test("a misspelt masking field is rejected", async () => {
  const response = await sendHttpRequest(server.url, "PUT /api/v1/settings/masking?project=typed", {}, { email: true });
  expect(response).toMatchObject({ status: 400, text: expect.stringContaining("email") });
});

test("concurrent changes to different fields are all stored", async () => {
  const changes = [{ emails: true }, { phones: true }, { cards: true }, { patterns: ["CUST"] }];
  await Promise.all(changes.map((change) => callApiOrThrow(server, "PUT /settings/masking?project=raced", change)));
  expect((await callApiOrThrow(server, "GET /settings/masking?project=raced")).value).toEqual(
    Object.assign({}, ...changes),
  );
});

test("a secret is neither reused for a new URL nor silently deleted", async () => {
  const route = "PUT /settings/github?project=kept";
  const listSecretsAfterChange = async (change: object) => (await callApiOrThrow(server, route, change)).secretsSet;
  expect(await listSecretsAfterChange({ token: "one" })).toEqual(["token"]);
  expect(await listSecretsAfterChange({ url: null, repository: "acme/shop" })).toEqual(["token"]);
  const response = await sendHttpRequest(server.url, route.replace("/", "/api/v1/"), {}, { url: `${server.url}/one` });
  expect(response).toMatchObject({ status: 400, text: expect.stringContaining("`token` was stored for the previous") });
  expect(await listSecretsAfterChange({ url: `${server.url}/two`, token: "two" })).toEqual(["token"]);
  expect(await listSecretsAfterChange({ url: `${server.url}/three`, token: "two" })).toEqual(["token"]);
  expect(await listSecretsAfterChange({ url: null, token: null })).toEqual([]);
});

test("of two changes that expect the same value, one is stored and the other gets 409", async () => {
  const putPatterns = (pattern: string) =>
    sendHttpRequest(
      server.url,
      "PUT /api/v1/settings/masking?project=stale",
      {},
      { patterns: [pattern], expected: { patterns: [] } },
    );
  const patterns = ["CUST", "ORDER"];
  const statuses = (await Promise.all(patterns.map(putPatterns))).map(({ status }) => status);
  expect(statuses.toSorted((a, b) => a - b)).toEqual([200, 409]);
  expect((await callApiOrThrow(server, "GET /settings/masking?project=stale")).value.patterns).toEqual([
    patterns[statuses.indexOf(200)],
  ]);
});

test("a secret cannot be guessed through expected", async () => {
  const response = await sendHttpRequest(
    server.url,
    "PUT /api/v1/settings/github?project=stale",
    {},
    { expected: { token: "one" } },
  );
  expect(response.status).toBe(400);
});
