import { z } from "zod";
import type { TestServer } from "./server";

/** Fetches the OpenAPI document, and returns it with a function that converts its schemas to Zod, as a client would. */
export async function fetchOpenApiDocument(server: TestServer) {
  const response = await fetch(`${server.url}/api/v1/openapi.json`);
  const document = JSON.parse((await response.text()).replaceAll("#/components/schemas/", "#/$defs/"));
  const toZodSchema = ({ content }: { content: Record<string, { schema?: object }> }) =>
    z.fromJSONSchema({ ...content["application/json"]?.schema, $defs: document.components.schemas });
  return { document, toZodSchema };
}
