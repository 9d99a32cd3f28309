import type { ReactNode } from "react";
import { CauseLabel, getCauseTintStyle } from "@/components/evidence/causes";
import { listVisibleVotes, Vote } from "@/components/evidence/votes";
import { Link } from "@/components/ui/link";
import { TruncatedText } from "@/components/ui/truncated-text";
import type { SessionTurn } from "@/lib/features/answers/session-response";
import { buildHref } from "@/lib/shared/text/build-href";
import { formatTime } from "@/lib/shared/text/format";
import { TurnAnswer } from "./turn-answer";

const MAX_QUESTION_LENGTH = 3000;
const MAX_ANSWER_LENGTH = 20_000;
const MAX_VISIBLE_VOTES = 10;

export function TurnCard({
  turn,
  label,
  environment,
}: {
  turn: SessionTurn;
  label: string;
  environment?: string;
}): ReactNode {
  const { id, project, time, question, answer, cause, plainRefusal, reason, reviewed } = turn;
  const jsonHref = `/api/v1/answers/${id}`;
  const hasProblem = cause !== null && cause !== "none";
  const failedClaims = turn.claims.filter(({ verdict }) => verdict === "unsupported" || verdict === "contradicted");
  return (
    <>
      <div className="border-b px-4 py-2" style={hasProblem ? getCauseTintStyle(cause) : undefined}>
        <div className="flex flex-wrap items-center gap-x-3 gap-y-1">
          <h2 className="caption">{label}</h2>
          <CauseLabel cause={cause} isRefusal={plainRefusal} />
          {reviewed && <span className="tag">Reviewed</span>}
          <time dateTime={time} className="text-xs text-muted max-sm:order-last max-sm:w-full sm:ml-auto">
            {formatTime(time)} UTC
          </time>
          <Link href={buildHref(`/answers/${id}`, { project, environment })} className="link max-sm:ml-auto">
            Open <span className="sr-only">{label}</span>
          </Link>
        </div>
        {hasProblem && <p className="mt-1 wrap-anywhere">{reason}</p>}
      </div>
      <div className="space-y-2 px-4 py-3">
        <p dir="auto" className="verbatim rounded-md bg-subtle px-3 py-1.5 text-base font-medium">
          <TruncatedText text={question ?? "Question not recorded"} limit={MAX_QUESTION_LENGTH} jsonHref={jsonHref} />
        </p>
        {answer && answer.length <= MAX_ANSWER_LENGTH ? (
          <TurnAnswer text={answer} claims={failedClaims} />
        ) : (
          <p dir="auto" className={answer ? "verbatim text-base" : "text-muted"}>
            <TruncatedText
              text={answer || "The trace contains no answer."}
              limit={MAX_ANSWER_LENGTH}
              jsonHref={jsonHref}
            />
          </p>
        )}
        {listVisibleVotes(turn.feedback)
          .slice(0, MAX_VISIBLE_VOTES)
          .map((feedback, index) => (
            <Vote key={index} feedback={feedback} />
          ))}
      </div>
    </>
  );
}
