import { ThumbsDown } from "lucide-react";
import type { ReactNode } from "react";
import { CAUSE_DISPLAY, CauseIcon } from "@/components/evidence/causes";
import { FactList } from "@/components/ui/fact-list";
import { Link } from "@/components/ui/link";
import { isFailure } from "@/lib/diagnosis/diagnosis";
import type { SessionPreview } from "@/lib/features/answers/session-response";
import { buildHref } from "@/lib/shared/text/build-href";
import { formatTurnLabel } from "./format-turn-label";

/** The facts of a page of a session, and a link to each turn that shows its cause. */
export function SessionSummary({ session }: { session: SessionPreview }): ReactNode {
  const { sessionId, project, summaries: items, offset, previousCursor, nextCursor } = session;
  const userId = items.find((turn) => turn.userId)?.userId;
  const problemIndex = items.findIndex(({ cause, rating }) => isFailure(cause) || rating === "down");
  const scopeSuffix = previousCursor || nextCursor ? " on this page" : "";
  const facts = {
    Session: (
      <bdi title={sessionId} className="font-medium">
        {sessionId}
      </bdi>
    ),
    User: userId && (
      <Link href={buildHref("/answers", { project, userId })} dir="auto" className="link">
        {userId}
      </Link>
    ),
    [`Turns${scopeSuffix}`]: String(items.length),
    Failures: String(items.filter(({ cause }) => isFailure(cause)).length),
    "Thumbs-down": String(items.filter(({ rating }) => rating === "down").length),
    [`First problem${scopeSuffix}`]: problemIndex >= 0 && (
      <a href={`#${items[problemIndex]!.id}`} className="link">
        {formatTurnLabel(offset, problemIndex)}
      </a>
    ),
  };
  return (
    <section aria-label="Summary" className="card">
      <FactList facts={facts} className="px-4 py-3" />
      <nav aria-label="Turns" className="flex flex-wrap gap-1 border-t px-4 py-2.5">
        {items.map(({ id, cause, rating }, index) => {
          const label = `${formatTurnLabel(offset, index)}: ${CAUSE_DISPLAY[cause ?? "undiagnosed"].label}${rating === "down" ? ", thumbs-down" : ""}`;
          return (
            <a
              key={id}
              href={`#${id}`}
              title={label}
              aria-label={label}
              className="tag h-6 tabular-nums hover:bg-accent-soft"
            >
              {offset !== null && offset + index + 1}
              {cause !== "none" && <CauseIcon cause={cause} size={13} />}
              {rating === "down" && <ThumbsDown size={13} className="text-bad" />}
            </a>
          );
        })}
      </nav>
    </section>
  );
}
