import * as z from "zod";
import type { Setting } from "@/lib/shared/setting";
import { changeProjectSetting, getProjectSetting } from "@/lib/features/projects/settings";
import { settingViewSchema } from "@/lib/features/projects/responses";
import { defineEndpoint, projectQuerySchema, type Endpoint } from "../endpoint";

type SettingChangeBody = Record<string, unknown> & { expected?: Record<string, unknown> };

/** Validates field names only. Values are validated after the change is merged with the stored setting. */
export function buildSettingChangeSchema({ schema, secrets = [] }: Setting): z.ZodType<SettingChangeBody> {
  const { properties = {} } = z.toJSONSchema(schema, { io: "input", unrepresentable: "any" });
  const nullableProperties = Object.entries(properties).map(([name, field]) => [
    name,
    { anyOf: [field, { type: "null" }] },
  ]);
  const fields = Object.keys(properties).map((name) => [name, z.unknown().optional()] as const);
  // `expected` excludes secrets: a precondition on a secret would let the caller test guesses.
  const expected = z.strictObject(Object.fromEntries(fields.filter(([name]) => !secrets.includes(name))));
  return z.strictObject({ ...Object.fromEntries(fields), expected: expected.optional() }).meta({
    properties: {
      ...Object.fromEntries(nullableProperties),
      expected: z.toJSONSchema(expected, { target: "openapi-3.0" }),
    },
  });
}

/** Returns the GET and PUT routes of a project setting. */
export function createSettingEndpoints(setting: Setting): Endpoint[] {
  const path = `/settings/${setting.name}` as const;
  return [
    defineEndpoint({
      method: "GET",
      path,
      summary: `Get a project's ${setting.name} setting, without its secrets`,
      query: projectQuerySchema,
      response: settingViewSchema,
      run: ({ query }) => getProjectSetting(query.project, setting),
    }),
    defineEndpoint({
      method: "PUT",
      path,
      summary: `Change fields of a project's ${setting.name} setting; null resets one`,
      query: projectQuerySchema,
      body: buildSettingChangeSchema(setting),
      response: settingViewSchema,
      run: ({ query, body: { expected, ...change } }) => changeProjectSetting(query.project, setting, change, expected),
    }),
  ];
}
