import path from "node:path";
import { expect, test } from "vitest";
import { setFixedGroup, selectFixedGroups } from "@/db/fixes";
import { openWriter } from "@/db/open";
import { createProjectApiClient, buildRefusedExchange } from "./fix-fixtures";
import { createTempDirectory, startTestServer } from "./test-server";

test("a group about the documents reopens within its release, once its mark is an hour old", async () => {
  const dataDirectory = createTempDirectory();
  const server = await startTestServer({ data: dataDirectory });
  const client = createProjectApiClient(server, "town");
  const createFailure = () =>
    buildRefusedExchange("When are garden waste bins emptied?", new Date(Date.now() + 1).toISOString());
  await client.send([createFailure()]);
  const [{ id }] = (await client.get("/fixes")).items;
  await client.change("PUT", `/fixes/${id}`, { fixed: true });
  await client.send([createFailure()]);
  expect((await client.get(`/fixes/${id}`)).state).toBe("fixed");
  await server.stop();

  const writer = await openWriter(path.join(dataDirectory, "ragcause.db"), "db/migrations");
  const mark = (await selectFixedGroups(writer.db, "town")).get(id);
  await setFixedGroup(writer.db, "town", id, { ...mark, at: mark.at - 3_600_000 });
  await writer.close();
  expect(
    (await createProjectApiClient(await startTestServer({ data: dataDirectory }), "town").get(`/fixes/${id}`)).state,
  ).toBe("reopened");
});
