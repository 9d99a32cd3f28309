import { ChevronLeft, ChevronRight, MessagesSquare } from "lucide-react";
import type { Metadata } from "next";
import type { ReactNode } from "react";
import { ExportMenu } from "@/components/answer-list/export-menu";
import { getPageRevision } from "@/components/shell/revision";
import { Shell } from "@/components/shell/shell";
import { loadWorkspace, resolveProject, type SearchParamsProps } from "@/components/shell/workspace";
import { EmptyState } from "@/components/ui/empty-state";
import { StepLink } from "@/components/ui/step-link";
import { getSessionPreview, sessionQuerySchema } from "@/lib/features/answers/get-session";
import { getQueryValues } from "@/lib/pipeline/views/filter";
import { buildHref } from "@/lib/shared/text/build-href";
import { SessionSummary } from "./session-summary";
import { TurnList } from "./turn-list";

export const metadata: Metadata = { title: "Session" };

interface Props extends SearchParamsProps {
  params: Promise<{ id: string }>;
}

export default async function SessionPage({ params, searchParams }: Props): Promise<ReactNode> {
  const { id: encodedId } = await params;
  const sessionId = decodeURIComponent(encodedId);
  const values = getQueryValues(await searchParams);
  const query = sessionQuerySchema.safeParse(values).data;
  const { project: defaultProject } = await resolveProject(values.project);
  const session = query && (await getSessionPreview(sessionId, query));
  const filter = { project: session?.project ?? defaultProject, environment: query?.environment };
  const buildPageHref = (cursor: string | null): string | null =>
    cursor && buildHref(`/sessions/${encodedId}`, { ...filter, cursor });

  return (
    <Shell
      section="/answers"
      project={filter.project}
      back={buildHref("/answers", session ? { ...filter, sessionId } : filter)}
      title="Session"
      tools={
        session && (
          <div className="ml-auto">
            <ExportMenu filter={{ ...filter, sessionId }} />
          </div>
        )
      }
    >
      {query && session ? (
        <div className="mx-auto max-w-4xl space-y-3 p-4">
          <SessionSummary session={session} />
          <TurnList
            turnIds={session.summaries.map(({ id }) => id)}
            offset={session.offset}
            initialTurns={session.initialTurns}
            apiPath={buildHref(`/api/v1/sessions/${encodedId}`, { ...filter, cursor: query.cursor })}
            revision={getPageRevision((await loadWorkspace()).status)}
            environment={filter.environment}
          />
          {(session.previousCursor || session.nextCursor) && (
            <nav aria-label="Pages" className="flex justify-between">
              <StepLink href={buildPageHref(session.previousCursor)}>
                <ChevronLeft size={14} /> Earlier turns
              </StepLink>
              <StepLink href={buildPageHref(session.nextCursor)}>
                Later turns <ChevronRight size={14} />
              </StepLink>
            </nav>
          )}
        </div>
      ) : (
        <EmptyState icon={MessagesSquare} title="Session not found">
          No answer of this project has this <code>session.id</code>. Its traces may not have arrived yet, or may have
          been deleted.
        </EmptyState>
      )}
    </Shell>
  );
}
