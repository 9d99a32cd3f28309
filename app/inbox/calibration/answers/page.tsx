import { ChevronLeft, ChevronRight, ListFilter } from "lucide-react";
import type { Metadata } from "next";
import { notFound } from "next/navigation";
import type { ReactNode } from "react";
import { AnswerTable } from "@/components/answer-list/answer-table";
import { EmptyState } from "@/components/ui/empty-state";
import { Link } from "@/components/ui/link";
import { Shell } from "@/components/shell/shell";
import { resolveProject, type SearchParamsProps } from "@/components/shell/workspace";
import { StepLink } from "@/components/ui/step-link";
import { cellSchema, listCellAnswers } from "@/lib/features/reviews/calibration/get-calibration";
import { formatCount } from "@/lib/shared/text/format";
import { buildHref } from "@/lib/shared/text/build-href";
import { getQueryValues } from "@/lib/pipeline/views/filter";
import { formatMatrixLabel } from "../format-matrix-label";

export const metadata: Metadata = { title: "Calibration" };

export default async function CellPage({ searchParams }: SearchParamsProps): Promise<ReactNode> {
  const query = cellSchema.safeParse(getQueryValues(await searchParams)).data ?? notFound();
  await resolveProject(query.project);
  const { name, count, items, nextCursor } = await listCellAnswers(query);
  const { grader, truth: actual, said: predicted, cursor, ...scope } = query;
  const buildPageHref = (pageCursor: string | undefined): string =>
    buildHref("/inbox/calibration/answers", { ...query, cursor: pageCursor });

  return (
    <Shell
      section="/inbox"
      project={scope.project}
      back={buildHref("/inbox", { project: scope.project })}
      title="Calibration"
    >
      <div className="flex flex-wrap items-center gap-x-3 gap-y-1.5 border-b px-4 py-2.5">
        <Link href={buildHref("/inbox/calibration", scope)} className="button">
          <ChevronLeft size={14} /> All graders
        </Link>
        <h2 className="font-semibold wrap-anywhere">{name}</h2>
        <p className="mr-auto text-muted wrap-anywhere">
          {formatCount(count, "answer")}: actual “{formatMatrixLabel(grader, "truth", actual)}”, predicted “
          {formatMatrixLabel(grader, "said", predicted)}”
        </p>
        {(cursor > 0 || nextCursor) && (
          <>
            <StepLink href={cursor > 0 ? buildPageHref(undefined) : null}>First</StepLink>
            <StepLink href={nextCursor && buildPageHref(nextCursor)}>
              More <ChevronRight size={14} />
            </StepLink>
          </>
        )}
      </div>
      {items.length > 0 ? (
        <AnswerTable answers={items} filter={{ project: scope.project }} />
      ) : (
        <EmptyState icon={ListFilter} title="No answers are in this cell now" />
      )}
    </Shell>
  );
}
