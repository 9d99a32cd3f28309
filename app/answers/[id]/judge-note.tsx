import { Gavel } from "lucide-react";
import type { ReactNode } from "react";
import { CAUSE_DISPLAY } from "@/components/evidence/causes";
import { IfPermitted } from "@/components/shell/permissions";
import { getJudgement } from "@/lib/features/judge/judge";
import type { AnswerView } from "@/lib/pipeline/views/views";
import { AskJudge } from "./ask-judge";

const JUDGE_STATE_LABELS = {
  off: "Off.",
  not_chosen: "Not requested.",
  waiting: "Queued.",
  skipped: "Skipped.",
  judged: "",
};

/**
 * Shows the judge's result for `answer`, or the reason that it has none. Renders nothing if the judge is off and has no
 * result.
 */
export async function JudgeNote({ answer }: { answer: AnswerView }): Promise<ReactNode> {
  const judgement = await getJudgement(answer.id);
  if (!judgement || (judgement.state === "off" && !judgement.opinion)) return null;
  const { state, why, opinion } = judgement;
  const measuredCause = answer.diagnosis?.measuredCause;
  return (
    <section aria-label="Judge" className="card flex flex-wrap items-center gap-x-3 gap-y-1.5 px-4 py-2.5">
      <h2 className="flex items-center gap-1.5 font-semibold">
        <Gavel size={14} className="text-muted" /> Judge
      </h2>
      <p className="min-w-60 flex-1 wrap-anywhere">
        {state !== "judged" && <span className="text-muted">{`${JUDGE_STATE_LABELS[state]} ${why ?? ""} `}</span>}
        {opinion && (
          <>
            <b className="font-medium">{CAUSE_DISPLAY[opinion.cause].label}.</b> {opinion.reason}{" "}
            <span className="text-xs text-muted">
              By {opinion.model}.
              {measuredCause &&
                measuredCause !== opinion.cause &&
                ` The local checker found “${CAUSE_DISPLAY[measuredCause].label}”.`}
            </span>
          </>
        )}
      </p>
      {state !== "off" && state !== "waiting" && (
        <IfPermitted action="review">
          <AskJudge answerId={answer.id} isRetry={state !== "not_chosen"} />
        </IfPermitted>
      )}
    </section>
  );
}
