import type { Metadata } from "next";
import type { ReactNode } from "react";
import type { SearchParamsProps } from "@/components/shell/workspace";
import { Overview } from "./overview";
import { ReleasesPage } from "./releases-page";

export const metadata: Metadata = { title: "Releases" };

export default function Page({ searchParams }: SearchParamsProps): ReactNode {
  return <ReleasesPage searchParams={searchParams} name="Overview" view={Overview} />;
}
