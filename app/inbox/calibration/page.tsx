import { Scale } from "lucide-react";
import type { Metadata } from "next";
import type { ReactNode } from "react";
import { EmptyState } from "@/components/ui/empty-state";
import { Link } from "@/components/ui/link";
import { Notice } from "@/components/ui/notice";
import { IfPermitted } from "@/components/shell/permissions";
import type { SearchParamsProps } from "@/components/shell/workspace";
import { Tabs } from "@/components/ui/tabs";
import { getCalibration } from "@/lib/features/reviews/calibration/get-calibration";
import {
  MAX_CALIBRATION_CASES,
  type GroundTruthSource,
  GROUND_TRUTH_SOURCES,
} from "@/lib/features/reviews/calibration/ground-truth";
import type { CalibrationScope } from "@/lib/pipeline/views/scope";
import { formatNumber } from "@/lib/shared/text/format";
import { buildHref } from "@/lib/shared/text/build-href";
import { ScopedInboxPage } from "../scoped-inbox-page";
import { GraderCard } from "./grader-card";
import { RefitCard } from "./refit-card";
import { summarizeBlindReviews } from "./summarize-blind-reviews";

export const metadata: Metadata = { title: "Calibration" };

const GROUND_TRUTH_TEXTS: Record<GroundTruthSource, { name: string; description: string; empty: string }> = {
  blind: {
    name: "Blind reviews",
    description: "A random sample reviewed with the diagnosis hidden, which gives unbiased estimates.",
    empty: "Review a random sample with the diagnosis hidden. About 100 answers give a rough estimate.",
  },
  reviews: {
    name: "Other reviews",
    description:
      "These reviewers saw the diagnosis, and mostly on flagged answers. That overstates agreement and the flag rates. Labels from “Label all” are left out.",
    empty: "Each decision in the inbox also tests the diagnosis and your pipeline’s own graders.",
  },
  gold: {
    name: "Gold chunks",
    description:
      "Your pipeline’s retrieval graders and router only: the diagnosis uses gold chunks as input, so they cannot evaluate it.",
    empty:
      "This needs reviews. Gold chunks test only your pipeline’s own retrieval grader or router, and these answers record neither.",
  },
};

async function GraderList({
  scope,
  against,
}: {
  scope: CalibrationScope;
  against: GroundTruthSource;
}): Promise<ReactNode> {
  const { answers, graders, refit } = await getCalibration({ ...scope, against });
  const formatTabName = (truth: GroundTruthSource): string =>
    `${GROUND_TRUTH_TEXTS[truth].name} (${answers[truth] < MAX_CALIBRATION_CASES ? "" : "latest "}${formatNumber(answers[truth])})`;
  const { description, empty } = GROUND_TRUTH_TEXTS[against];
  const { project, release, environment } = scope;
  const blindSampleHref = buildHref("/inbox/blind", { project, release, environment });
  return (
    <div className="max-w-7xl space-y-3 p-4">
      {against === "blind" && (
        <p className="text-base font-semibold">{summarizeBlindReviews(graders, answers.blind)}</p>
      )}
      <div className="flex flex-wrap items-center gap-x-2 *:flex-wrap">
        <span className="text-muted">Compared with</span>
        <Tabs
          label="Ground truth"
          current={formatTabName(against)}
          tabs={GROUND_TRUTH_SOURCES.map((truth) => ({
            name: formatTabName(truth),
            href: buildHref("/inbox/calibration", { ...scope, against: truth }),
          }))}
        />
      </div>
      {graders.length === 0 ? (
        <EmptyState
          icon={Scale}
          title="Check the accuracy of the diagnosis"
          actions={
            <IfPermitted action="review">
              <Link href={blindSampleHref} className="button button-primary">
                Review a blind sample
              </Link>
            </IfPermitted>
          }
        >
          {empty}
        </EmptyState>
      ) : against === "reviews" ? (
        <Notice>
          {description}{" "}
          <IfPermitted action="review">
            <Link href={blindSampleHref} className="link">
              Review a blind sample
            </Link>{" "}
            for unbiased estimates.
          </IfPermitted>
        </Notice>
      ) : (
        <p className="text-muted">{description}</p>
      )}
      {graders.map((grader) => (
        <GraderCard
          key={grader.id}
          grader={grader}
          cellHref={(cell) => buildHref("/inbox/calibration/answers", { ...scope, against, ...cell })}
        />
      ))}
      {graders.length > 0 && <p className="text-xs text-muted">Ranges are 95% intervals.</p>}
      {refit && <RefitCard refit={refit} />}
    </div>
  );
}

export default async function CalibrationPage({ searchParams }: SearchParamsProps): Promise<ReactNode> {
  const query = await searchParams;
  const against = GROUND_TRUTH_SOURCES.find((source) => source === query.against);
  return (
    <ScopedInboxPage
      tab="Calibration"
      path="/inbox/calibration"
      pageParameters={{ against }}
      hasAttributeFilters
      searchParams={searchParams}
    >
      {(scope) => <GraderList scope={scope} against={against ?? "blind"} />}
    </ScopedInboxPage>
  );
}
