import { CheckCheck, Lock } from "lucide-react";
import type { Metadata } from "next";
import type { ReactNode } from "react";
import { EmptyState } from "@/components/ui/empty-state";
import { IfPermitted } from "@/components/shell/permissions";
import type { SearchParamsProps } from "@/components/shell/workspace";
import { listRoutes } from "@/lib/features/answers/list-facets";
import { countBlindReviews } from "@/lib/features/reviews/list-sample";
import type { ReviewScope } from "@/lib/pipeline/views/scope";
import { formatCount } from "@/lib/shared/text/format";
import { formatFilterQuery } from "@/lib/pipeline/views/filter";
import { ScopedInboxPage } from "../scoped-inbox-page";
import { Triage } from "../triage/triage";

export const metadata: Metadata = { title: "Blind sample" };

async function BlindSample({ scope }: { scope: ReviewScope }): Promise<ReactNode> {
  return (
    <Triage
      key={formatFilterQuery(scope)}
      blind
      filter={scope}
      // Sampling scans every answer's timestamp, so the browser fetches the sample once and live updates do not
      // resample.
      page={{ items: [], nextCursor: "" }}
      routes={await listRoutes(scope.project)}
      count={formatCount(await countBlindReviews(scope), "blind review")}
      empty={<EmptyState icon={CheckCheck} title="Every answer here has a blind review" />}
    />
  );
}

export default function BlindPage({ searchParams }: SearchParamsProps): ReactNode {
  return (
    <ScopedInboxPage tab="Blind sample" path="/inbox/blind" searchParams={searchParams}>
      {(scope) => (
        <IfPermitted
          action="review"
          fallback={<EmptyState icon={Lock} title="A blind sample needs the reviewer role" />}
        >
          <BlindSample scope={scope} />
        </IfPermitted>
      )}
    </ScopedInboxPage>
  );
}
