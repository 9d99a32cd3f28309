import { FlaskConical } from "lucide-react";
import type { ReactNode } from "react";
import { EVAL_ENVIRONMENT } from "@/lib/assembly/eval-trace";
import { buildHref } from "@/lib/shared/text/build-href";
import { ConnectGuide } from "./connect-guide";
import { EmptyState } from "../ui/empty-state";
import { Link } from "../ui/link";
import { loadWorkspace } from "../shell/workspace";
import { Skeleton } from "../ui/skeleton";

/** What every page of a project shows until the project has an answer. */
export async function NoAnswers({ project }: { project: string | undefined }): Promise<ReactNode> {
  const { status, projects } = await loadWorkspace();
  if (status.demo === "loading") {
    return (
      <>
        <p className="border-b px-4 py-3 text-muted">Running the demo pipeline. Its answers appear in a few seconds.</p>
        <Skeleton label="Loading the demo" />
      </>
    );
  }
  if (projects.some(({ name, demo }) => name === project && !demo)) {
    const actions = (
      <>
        <Link href={buildHref("/evals/runs", { project })} className="button button-primary">
          See the runs
        </Link>
        <Link href={buildHref("/answers", { project, environment: EVAL_ENVIRONMENT })} className="button">
          List their answers
        </Link>
        <Link href={buildHref("/setup", { project })} className="button">
          Connect
        </Link>
      </>
    );
    return (
      <EmptyState icon={FlaskConical} title="No live traffic yet" actions={actions}>
        This project has only eval runs, which never count as live traffic.
      </EmptyState>
    );
  }
  return <ConnectGuide title={project ? `No answers in “${project}” yet` : "No answers yet"} project={project} />;
}
