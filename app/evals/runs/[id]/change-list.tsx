import { CircleX } from "lucide-react";
import type { ReactNode } from "react";
import { CauseLabel } from "@/components/evidence/causes";
import { Link } from "@/components/ui/link";
import type { CaseChange } from "@/lib/features/evals/responses";
import type { EvalResult } from "@/lib/pipeline/views/eval-result";
import { buildHref } from "@/lib/shared/text/build-href";
import { MustPassTag } from "../../case-table";

function ResultCard({
  name,
  result,
  project,
}: {
  name: string;
  result: EvalResult | null;
  project: string;
}): ReactNode {
  if (!result) return null;
  const { answer, status, measured, retrieval, traceId } = result;
  const retrievalSummary =
    retrieval && `Recall ${retrieval.recall.toFixed(2)}, reciprocal rank ${retrieval.mrr.toFixed(2)}`;
  return (
    <Link
      href={buildHref(`/answers/${traceId}`, { project })}
      className="min-w-0 flex-1 rounded-md bg-canvas px-3 py-2 hover:bg-subtle"
    >
      <span className="flex flex-wrap items-center gap-x-2 text-xs">
        <span className="caption">{name}</span>
        {status === "failed" && (measured === "none" || measured === "undetermined") ? (
          <span className="flex items-center gap-1.5 font-medium">
            <CircleX size={15} className="text-bad" /> Failed
          </span>
        ) : (
          <CauseLabel cause={status === "passed" ? "none" : measured} />
        )}
      </span>
      <span className="verbatim mt-1 line-clamp-4 text-muted">{answer ?? retrievalSummary ?? "No answer"}</span>
    </Link>
  );
}

export function ChangeList({ project, items }: { project: string; items: CaseChange[] }): ReactNode {
  if (items.length === 0) return <p className="border-t px-4 py-10 text-center text-muted">No cases.</p>;
  return (
    <ul>
      {items.map(({ candidate, baseline, reason, mustPass }) => {
        const { question, traceId } = (candidate ?? baseline)!;
        return (
          <li key={traceId} className="space-y-1.5 border-t px-4 py-3">
            <div className="flex items-start justify-between gap-3">
              <h3 className="verbatim font-medium">{question}</h3>
              {mustPass && <MustPassTag />}
            </div>
            {reason && <p className="verbatim">{reason}</p>}
            <div className="flex gap-2 max-sm:flex-col">
              <ResultCard name="Baseline" result={baseline} project={project} />
              <ResultCard name="This run" result={candidate} project={project} />
            </div>
          </li>
        );
      })}
    </ul>
  );
}
