import type { Metadata } from "next";
import type { ReactNode } from "react";
import { AnswerListPage } from "@/components/answer-list/answer-list-page";
import type { SearchParamsProps } from "@/components/shell/workspace";

export const metadata: Metadata = { title: "Answers" };

export default function AnswersPage({ searchParams }: SearchParamsProps): ReactNode {
  return <AnswerListPage path="/answers" searchParams={searchParams} />;
}
