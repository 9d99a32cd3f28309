import { redirect } from "next/navigation";
import type { SearchParamsProps } from "@/components/shell/workspace";
import { buildHref } from "@/lib/shared/text/build-href";
import { getQueryValues } from "@/lib/pipeline/views/filter";

export default async function Home({ searchParams }: SearchParamsProps): Promise<never> {
  redirect(buildHref("/inbox", getQueryValues(await searchParams)));
}
