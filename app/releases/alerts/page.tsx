import type { Metadata } from "next";
import type { ReactNode } from "react";
import type { SearchParamsProps } from "@/components/shell/workspace";
import { AlertList } from "./alert-list";
import { ReleasesPage } from "../releases-page";

export const metadata: Metadata = { title: "Alerts" };

export default function Page({ searchParams }: SearchParamsProps): ReactNode {
  return <ReleasesPage searchParams={searchParams} name="Alerts" view={AlertList} />;
}
