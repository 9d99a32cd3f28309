import { notFound } from "next/navigation";
import type { z } from "zod";
import { resolveProject, type SearchParamsProps } from "@/components/shell/workspace";
import { getQueryValues } from "@/lib/pipeline/views/filter";

/** Parses the page's query parameters with `schema`, filling in the default project. An invalid query is a 404. */
export async function readQuery<T>(schema: z.ZodType<T>, { searchParams }: SearchParamsProps): Promise<T> {
  const query = getQueryValues(await searchParams);
  const { project = "default" } = await resolveProject(query.project);
  return schema.safeParse({ ...query, project }).data ?? notFound();
}
