import type { Metadata } from "next";
import type { ReactNode } from "react";
import { AnswerListPage } from "@/components/answer-list/answer-list-page";
import { NoResults } from "@/components/answer-list/no-results";
import { LlmOffer } from "@/components/setup/llm-offer";
import { SectionTabs } from "@/components/shell/section-tabs";
import type { SearchParamsProps } from "@/components/shell/workspace";
import { countAnswers } from "@/lib/features/answers/count-answers";
import { getAnswer } from "@/lib/features/answers/get-answer";
import { listRoutes } from "@/lib/features/answers/list-facets";
import { INBOX_DEFAULT_FILTER, listInbox } from "@/lib/features/reviews/list-inbox";
import { formatNumber } from "@/lib/shared/text/format";
import { type AnswerFilter, formatFilterQuery } from "@/lib/pipeline/views/filter";
import { Triage } from "./triage/triage";

export const metadata: Metadata = { title: "Inbox" };

async function Inbox({ urlFilter, filter }: { urlFilter: AnswerFilter; filter: AnswerFilter }): Promise<ReactNode> {
  const page = await listInbox(filter);
  const { count, capped } = await countAnswers(filter);
  return (
    <Triage
      key={formatFilterQuery(filter)}
      filter={filter}
      page={page}
      first={page.items[0] && (await getAnswer(page.items[0].id))}
      routes={await listRoutes(filter.project)}
      count={`${formatNumber(count)}${capped ? "+" : ""} ${filter.reviewed ? "reviewed" : "to review"}`}
      llmOffer={filter.project && <LlmOffer project={filter.project} className="mx-4 mb-2" />}
      empty={<NoResults path="/inbox" urlFilter={urlFilter} isLaterPage={false} />}
    />
  );
}

export default function InboxListPage({ searchParams }: SearchParamsProps): ReactNode {
  return (
    <AnswerListPage
      path="/inbox"
      defaults={INBOX_DEFAULT_FILTER}
      searchParams={searchParams}
      tabs={(project) => <SectionTabs section="/inbox" current="Triage" project={project} />}
      view={Inbox}
    />
  );
}
