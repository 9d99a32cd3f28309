import { expect, test } from "vitest";
import { fetchOpenApiDocument } from "./api-document";
import { startSharedServer } from "./shared-server";

const server = await startSharedServer();
const { document, toZodSchema } = await fetchOpenApiDocument(server);

test("a response schema accepts the fields that a later version adds", async () => {
  const schema = toZodSchema(document.paths["/api/v1/status"].get.responses[200]);
  expect(schema.safeParse({ ...(await server.get("/api/v1/status")), newField: 1 }).error).toBeUndefined();
});

test("parameters have the types that a client sends", () => {
  expect(document.paths["/api/v1/answers"].get.parameters).toEqual(
    expect.arrayContaining([
      expect.objectContaining({ name: "flagged", required: false, schema: { type: "boolean" } }),
      expect.objectContaining({ name: "limit", schema: expect.objectContaining({ type: "integer", maximum: 200 }) }),
    ]),
  );
});

test.each([
  [400, "GET", "/answers?limit=0"],
  [404, "GET", "/answers/none/spans"],
  [404, "GET", "/nothing"],
  [405, "PUT", "/status"],
  [415, "POST", "/feedback"],
  [431, "GET", `/answers?q=${"a".repeat(20_000)}`],
])("a %i response has the shared error schema", async (status, method, path) => {
  const response = await fetch(`${server.url}/api/v1${path}`, { method });
  expect(response.status).toBe(status);
  expect(toZodSchema(document.components.responses.Error).safeParse(await response.json()).error).toBeUndefined();
});
