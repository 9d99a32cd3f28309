import { BadgeCheck, CircleDashed, UserCheck } from "lucide-react";
import type { ReactNode } from "react";
import { getCauseName, isPlainRefusal } from "@/lib/diagnosis/cause-names";
import { formatConfidence, formatTime } from "@/lib/shared/text/format";
import type { AnswerView } from "@/lib/pipeline/views/views";
import { CAUSE_DISPLAY, CauseIcon, getCauseTintStyle } from "./causes";
import { formatCheckerName } from "./format-checker-name";
import { Link } from "../ui/link";
import { Scroller } from "../ui/scroller";
import { CorrectionList } from "./correction-list";
import { Reason } from "./reason";

function CauseBasisTag({ answer: { review, diagnosis } }: { answer: AnswerView }): ReactNode {
  if (review) {
    return (
      <span className="tag max-w-full bg-accent-soft whitespace-normal text-accent">
        <UserCheck size={12} /> {review.cause === diagnosis?.cause ? "Confirmed" : "Set"} by{" "}
        {review.reviewer ?? "a reviewer"}, {formatTime(review.time)} UTC
      </span>
    );
  }
  if (!diagnosis || diagnosis.cause === "undetermined" || diagnosis.cause === "none") return null;
  return diagnosis.basis === "proven" ? (
    <span className="tag text-ink" title="Confirmed by the trace, a replay or ground truth.">
      <BadgeCheck size={12} /> Proven
    </span>
  ) : (
    <span className="tag" title="The evidence suggests this cause, but does not confirm it.">
      <CircleDashed size={12} /> Suspected{diagnosis.confidence > 0 && `, ${formatConfidence(diagnosis.confidence)}`}
    </span>
  );
}

/** "No fault found" is green only if it is more likely than not, and the claims agree with it. */
function isConvincing({ confidence, claims }: NonNullable<AnswerView["diagnosis"]>): boolean {
  const hasSupport = claims.length === 0 || claims.some(({ verdict }) => verdict === "supported");
  return confidence >= 0.5 && hasSupport && claims.every(({ risk }) => risk < 0.5);
}

interface Props {
  answer: AnswerView;
  spanHref: (spanId: string) => string;
  /**
   * Shown next to the cause. The inbox renders this card on the client, so anything that calls a service function is
   * passed as a prop.
   */
  control: ReactNode;
  children: ReactNode;
}

export function VerdictCard({ answer, spanHref, control, children }: Props): ReactNode {
  const { cause, diagnosis, review } = answer;
  const label = cause ? getCauseName(cause, isPlainRefusal(diagnosis)) : CAUSE_DISPLAY.undiagnosed.label;
  const isJudged = diagnosis?.findings[0]?.kind === `${diagnosis?.cause}.judge`;
  const spanId = diagnosis?.cause === "none" ? undefined : diagnosis?.findings[0]?.pointer.spanId;
  const isUncertain = cause === "none" && !review && diagnosis !== null && !isConvincing(diagnosis);
  const displayedCause = isUncertain ? "undetermined" : cause;
  return (
    <div className="card shrink-0 overflow-hidden shadow-xs">
      <section aria-label="Verdict" className="px-4 py-3" style={getCauseTintStyle(displayedCause)}>
        <div className="flex flex-wrap items-center gap-x-2.5 gap-y-1.5">
          <h2 className="flex items-center gap-2 text-[1.0625rem] font-semibold tracking-tight">
            <CauseIcon cause={displayedCause} size={19} /> {label}
          </h2>
          <CauseBasisTag answer={answer} />
          {diagnosis && (
            <span className="text-xs text-muted">
              Diagnosed by the {isJudged ? "judge" : formatCheckerName(diagnosis.checker)}
            </span>
          )}
          <div className="flex flex-wrap items-center gap-1.5 empty:hidden max-sm:order-last sm:ml-auto">{control}</div>
          <Scroller label="Reason" className="w-full space-y-1 wrap-anywhere *:max-w-5xl lg:max-h-32">
            <Reason
              answerId={answer.id}
              claims={diagnosis?.claims ?? []}
              review={review}
              cause={cause}
              diagnosis={diagnosis && { cause: diagnosis.cause, reason: diagnosis.reason }}
              spanLink={
                spanId && (
                  <Link href={spanHref(spanId)} className="link text-sm whitespace-nowrap">
                    View the span
                  </Link>
                )
              }
            >
              {diagnosis?.fallback && (
                <p className="text-xs text-muted">A contradiction may have been missed. {diagnosis.fallback}</p>
              )}
              {review?.note && (
                <p>
                  <span className="text-muted">Reviewer’s note:</span> <bdi className="verbatim">{review.note}</bdi>
                </p>
              )}
              {review && <CorrectionList corrections={review.corrections} />}
            </Reason>
          </Scroller>
        </div>
      </section>
      {children}
    </div>
  );
}
