import type { Metadata } from "next";
import type { ReactNode } from "react";
import type { SearchParamsProps } from "@/components/shell/workspace";
import { CompareView } from "./compare-view";
import { ReleasesPage } from "../releases-page";

export const metadata: Metadata = { title: "Compare releases" };

export default function Page({ searchParams }: SearchParamsProps): ReactNode {
  return <ReleasesPage searchParams={searchParams} name="Compare" view={CompareView} />;
}
