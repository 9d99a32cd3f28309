import * as z from "zod";
import { projectNameSchema } from "@/lib/pipeline/views/filter";
import type { JsonText } from "@/lib/shared/json-text";

export const projectQuerySchema = z.object({ project: projectNameSchema });

export function createListSchema<Item extends z.ZodType>(item: Item): z.ZodObject<{ items: z.ZodArray<Item> }> {
  return z.object({ items: item.array() });
}

/** One route of the REST API, as data: the router, the OpenAPI document and the access test all read it. */
export interface Endpoint<Query = unknown, Body = unknown, Result = object, Schema = z.ZodType> {
  method: "GET" | "POST" | "PUT" | "DELETE";
  /** Relative to `/api/v1`. May contain one `:id` parameter. */
  path: `/${string}`;
  summary: string;
  /** The route needs no authentication. */
  open?: true;
  query?: z.ZodType<Query>;
  /** Schema of the JSON request body. */
  body?: z.ZodType<Body>;
  /** A request with an empty body is read as `{}`. */
  isBodyOptional?: true;
  /** The body is a file, which `run` reads. */
  takesFile?: true;
  /** Describes the JSON that `run` returns. The compiler and the API tests check it; the server does not. */
  response?: Schema;
  /** The media types of a response that is not plain JSON. */
  replyTypes?: string[];
  /** Descriptions of the status codes that are neither 200 nor an error. */
  otherStatuses?: Record<number, string>;
  /** Calls one service function. A null result is sent as 404, and an object or a JSON text as JSON. */
  run(input: {
    id: string;
    query: Query;
    body: Body;
    request: Request;
  }): Promise<Result | JsonText<Result> | Response | null>;
}

type DataKey<T> = { [Key in keyof T]-?: T[Key] extends CallableFunction ? never : Key }[keyof T];
type FieldType<T, Key> = T extends unknown ? T[Key & keyof T] : never;

/** The names of the fields of `Result`, at any depth, that `Documented` lacks. */
type MissingFields<Result, Documented> = Result extends readonly (infer Item)[]
  ? MissingFields<Item, FieldType<Documented, number>>
  : Result extends object
    ? string extends keyof Result
      ? never
      : {
          [Key in DataKey<Result>]-?: [FieldType<Documented, Key>] extends [never]
            ? Key
            : MissingFields<Result[Key], FieldType<Documented, Key>>;
        }[DataKey<Result>]
    : never;

type CheckedEndpoint<Missing> = [Missing] extends [never] ? Endpoint : { missingFromResponseSchema: Missing };

/** Compiles only if the result of `run` satisfies `response` and has no field that `response` lacks. */
export function defineEndpoint<
  Query,
  Body,
  Schema extends z.ZodType = z.ZodNever,
  Result extends z.output<Schema> = never,
>(
  definition: Endpoint<Query, Body, Result, Schema>,
): CheckedEndpoint<MissingFields<Exclude<Result, Response>, z.output<Schema>>>;
export function defineEndpoint(definition: Endpoint): Endpoint {
  return definition;
}
