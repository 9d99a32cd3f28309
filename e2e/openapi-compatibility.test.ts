import { readFileSync } from "node:fs";
import { gunzipSync } from "node:zlib";
import { expect, test } from "vitest";
import { startSharedServer } from "./shared-server";

// The document that release 0.1.0 (commit e597af6) served. Never regenerate it.
const released = JSON.parse(gunzipSync(readFileSync(`${import.meta.dirname}/openapi-0.1.0.json.gz`)).toString());
const server = await startSharedServer();
const current = await server.get("/api/v1/openapi.json");

/** Lists each operation, parameter, status, media type and nested field of `document` as a path. */
function listPaths(document) {
  const paths = new Set<string>();

  function visitNode(path, node, ancestors = []) {
    if (!node || ancestors.includes(node)) return;
    paths.add(path);
    const visitChild = (suffix, child) => visitNode(path + suffix, child, [...ancestors, node]);
    const target = node.$ref?.split("/").reduce((parent, key) => (key === "#" ? document : parent[key]), null);
    for (const child of [target, node.schema, node.anyOf, node.oneOf, node.allOf].flat()) visitChild("", child);
    for (const parameter of node.parameters ?? []) visitChild(` ${parameter.in} ${parameter.name}`, parameter);
    for (const [key, child] of Object.entries({ body: node.requestBody, ...node.responses, ...node.content }))
      visitChild(` ${key}`, child);
    for (const [name, field] of Object.entries(node.properties ?? {})) visitChild(`.${name}`, field);
    visitChild("[]", node.items);
    if (typeof node.additionalProperties === "object") visitChild(".*", node.additionalProperties);
  }

  for (const [route, methods] of Object.entries(document.paths))
    for (const [method, operation] of Object.entries(methods))
      visitNode(`${method} ${route} ${operation.operationId}`, operation);
  return paths;
}

test("every operation, parameter and field of 0.1.0 still exists", () => {
  expect([...listPaths(released).difference(listPaths(current))]).toEqual([]);
});

test("a removed operation, parameter, request field or response field is detected", () => {
  const { paths, components } = structuredClone(released);
  delete paths["/api/v1/demo"];
  paths["/api/v1/audit"].get.parameters = [];
  delete paths["/api/v1/feedback"].post.requestBody.content["application/json"].schema.properties.comment;
  delete components.schemas.Pointer.properties.rival;
  expect([...listPaths(released).difference(listPaths({ paths, components }))]).toEqual(
    expect.arrayContaining([
      "delete /api/v1/demo deleteDemo",
      "get /api/v1/audit getAudit query before",
      "post /api/v1/feedback postFeedback body application/json.comment",
      "get /api/v1/answers/{id} getAnswersById 200 application/json.diagnosis.findings[].pointer.rival",
    ]),
  );
});
