import * as z from "zod";

export type JsonSchema = z.core.JSONSchema.BaseSchema;

/** Converts `schema` to the JSON Schema of a request. Unknown keys, which Zod would strip, are disallowed. */
export function toInputSchema(schema: z.ZodType): JsonSchema {
  return z.toJSONSchema(schema, {
    io: "input",
    unrepresentable: "any",
    override({ zodSchema, jsonSchema }) {
      if (zodSchema instanceof z.ZodCodec && zodSchema.out instanceof z.ZodBoolean) jsonSchema.type = "boolean";
      if (zodSchema instanceof z.ZodObject) jsonSchema.additionalProperties ??= false;
    },
  });
}
