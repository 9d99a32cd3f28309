import { FileQuestionMark } from "lucide-react";
import type { ReactNode } from "react";
import { EmptyState } from "@/components/ui/empty-state";
import { Link } from "@/components/ui/link";
import { Shell } from "@/components/shell/shell";
import { resolveProject } from "@/components/shell/workspace";

export default async function AnswerNotFound(): Promise<ReactNode> {
  const { project } = await resolveProject(undefined);
  return (
    <Shell section="/answers" project={project}>
      <EmptyState
        icon={FileQuestionMark}
        title="Answer not found"
        actions={
          <Link href="/answers" className="button">
            Search the answers
          </Link>
        }
      >
        Its trace may not have arrived yet, may contain no answer, may have been deleted, or may be in a project that
        you have no role in.
      </EmptyState>
    </Shell>
  );
}
