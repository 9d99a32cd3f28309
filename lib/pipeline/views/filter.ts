import * as z from "zod";
import { CAUSES, CHECK_OUTCOMES } from "@/lib/diagnosis/diagnosis";
import { buildHref } from "@/lib/shared/text/build-href";
import { UNSET_LABEL, type LabelKey } from "@/lib/shared/text/labels";

/** Stands for "not diagnosed yet" as the value of `cause`. */
export const UNDIAGNOSED = "undiagnosed";
/** The `checker` that diagnoses every answer first. */
export const LEXICAL_CHECKER = "words";

export function convertUnsetToNull<T extends string>(value: T): Exclude<T, typeof UNSET_LABEL> | null {
  return value === UNSET_LABEL ? null : (value as Exclude<T, typeof UNSET_LABEL>);
}

/** Longer than any stored label, and short enough for all labels to fit in one URL. */
export const MAX_FILTER_VALUE_LENGTH = 500;
const textSchema = z.string().max(MAX_FILTER_VALUE_LENGTH).optional();
const keySchema = z
  .string()
  .regex(/^[\da-f]{12,22}$/, "must be an id of 12 to 22 hex digits")
  .optional();
const flagSchema = z.stringbool().optional();

/** For requests that must name a project. */
export const projectNameSchema = z.string().max(200);

/** The answer filter that lists, next and previous links, counts and charts share. */
export const filterSchema = z.object({
  project: textSchema,
  environment: textSchema,
  release: textSchema,
  route: textSchema,
  promptVersion: textSchema,
  model: textSchema,
  cause: z.enum([...CAUSES, UNDIAGNOSED]).optional(),
  /** The cause from the answer alone, and the checker that found it. */
  measured: z.enum([...CAUSES, UNDIAGNOSED]).optional(),
  checker: textSchema,
  wordCause: z.enum([...CAUSES, UNDIAGNOSED]).optional(),
  heard: flagSchema,
  outcome: z.enum(CHECK_OUTCOMES).optional(),
  rating: z.enum(["up", "down"]).optional(),
  flagged: flagSchema,
  reviewed: flagSchema,
  /** UTC days: from the start of `from` until the start of `to`. */
  from: z.iso.date().optional(),
  to: z.iso.date().optional(),
  traceId: textSchema,
  userId: textSchema,
  sessionId: textSchema,
  /** A group of the fix list. */
  fix: keySchema,
  /** Answers that retrieved this document or chunk, or that have the relation `use` to it. */
  document: keySchema,
  chunk: keySchema,
  use: z.enum(["retrieved", "shown", "used", "blamed"]).optional(),
  /** Search words or the prefix of a trace id; or a whole trace id, which overrides every other filter. */
  q: z.string().max(2000).optional(),
});

export const METADATA_PREFIX = "metadata.";
export type MetadataFilter = { [key: `metadata.${string}`]: string | undefined };
export type AnswerFilter = z.infer<typeof filterSchema> & MetadataFilter;

export const isMetadataKey = (key: string): key is keyof MetadataFilter =>
  key.startsWith(METADATA_PREFIX) && key !== METADATA_PREFIX;

/**
 * Extends `schema` with the `metadata.KEY` parameters. Zod then accepts any other key too, so the caller must reject or
 * drop unknown keys first.
 */
export function addMetadataFilters<Shape extends z.ZodRawShape>(
  schema: z.ZodObject<Shape>,
): z.ZodType<z.output<z.ZodObject<Shape>> & MetadataFilter> {
  return schema.catchall(textSchema).meta({
    description: "Also accepts `metadata.KEY=VALUE`, for any key of an answer's metadata",
    patternProperties: { "^metadata\\..": { type: "string", maxLength: MAX_FILTER_VALUE_LENGTH } },
    additionalProperties: false,
  }) as never;
}

export const answerFilterSchema = addMetadataFilters(filterSchema);

/** Extends `schema` with the user, session and metadata filters. See `addMetadataFilters`. */
export function addAttributeFilters<Shape extends z.ZodRawShape>(
  schema: z.ZodObject<Shape>,
): z.ZodType<z.output<z.ZodObject<Shape>> & AttributeFilter> {
  return addMetadataFilters(schema.extend({ userId: textSchema, sessionId: textSchema })) as never;
}

/** The user, the session and metadata values. They have too many distinct values to be columns of `counts`. */
export type AttributeFilter = Pick<AnswerFilter, "userId" | "sessionId"> & MetadataFilter;

export function pickAttributeFilter(filter: AnswerFilter): AttributeFilter {
  return Object.fromEntries(
    Object.entries(filter).filter(
      ([key, value]) => value && (key === "userId" || key === "sessionId" || isMetadataKey(key)),
    ),
  ) as AttributeFilter;
}

export const hasAttributeFilter = (filter: AnswerFilter): boolean =>
  Object.keys(pickAttributeFilter(filter)).length > 0;

/** A filter restricted to the projects that the caller may read. */
export type ScopedFilter = AnswerFilter & {
  projects?: string[];
  /** Eval runs are left out unless this is set, or the filter names their environment or one trace. */
  withEvals?: true;
  /** Only the answers whose `label` has one of `values`. */
  oneOf?: { label: LabelKey; values: string[] };
};

export type QueryParameters = URLSearchParams | Record<string, string | string[] | undefined>;

/** Returns the last value of each parameter in `query`, omitting empty values. */
export function getQueryValues(query: QueryParameters): Record<string, string> {
  const entries = query instanceof URLSearchParams ? [...query] : Object.entries(query);
  return Object.fromEntries(entries.map(([key, value]) => [key, [value].flat().at(-1)]).filter(([, value]) => value));
}

/** Like `getQueryValues`, without the parameters that are not filters. */
export function getFilterValues(query: QueryParameters): Record<string, string> {
  return Object.fromEntries(
    Object.entries(getQueryValues(query)).filter(
      ([key]) => Object.hasOwn(filterSchema.shape, key) || isMetadataKey(key),
    ),
  );
}

/** Throws a ZodError when a value is not allowed. */
export function parseFilter(query: QueryParameters): AnswerFilter {
  return answerFilterSchema.parse(getFilterValues(query));
}

/** Formats `filter` as a query string with a leading "?", or "" if it is empty. */
export function formatFilterQuery(filter: AnswerFilter & { cursor?: string }): string {
  return buildHref("", filter);
}
