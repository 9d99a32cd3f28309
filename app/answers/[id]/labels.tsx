import type { ReactNode } from "react";
import { buildSessionHref } from "@/components/answer-list/session-href";
import { FactList } from "@/components/ui/fact-list";
import { Link } from "@/components/ui/link";
import { formatCost, formatLatency, formatNumber } from "@/lib/shared/text/format";
import { buildHref } from "@/lib/shared/text/build-href";
import { LABELS, formatLabelValue } from "@/lib/shared/text/labels";
import type { AnswerView } from "@/lib/pipeline/views/views";

const LINK_CLASS_NAME = "font-medium underline decoration-edge underline-offset-2 -outline-offset-1 hover:text-accent";

export function Labels({ answer }: { answer: AnswerView }): ReactNode {
  const { project, tokens, durationMs, userId, sessionId } = answer;
  const renderFilterLink = (key: string, value: string | null): ReactNode =>
    value === null ? (
      <span className="text-muted">{formatLabelValue(value)}</span>
    ) : (
      <Link
        href={buildHref("/answers", { project, [key]: value })}
        title={`All answers with ${value}`}
        dir="auto"
        className={LINK_CLASS_NAME}
      >
        {value}
      </Link>
    );
  const facts = {
    ...Object.fromEntries(LABELS.map(({ key, name }) => [name, renderFilterLink(key, answer[key])])),
    User: userId && renderFilterLink("userId", userId),
    Session: sessionId && (
      <Link
        href={buildSessionHref(sessionId, answer)}
        title={`Every turn of ${sessionId}`}
        dir="auto"
        className={LINK_CLASS_NAME}
      >
        {sessionId}
      </Link>
    ),
    Latency: durationMs > 0 && formatLatency(durationMs),
    Cost: answer.cost !== null && formatCost(answer.cost),
    Tokens: tokens && `${formatNumber(tokens.input)} in, ${formatNumber(tokens.output)} out`,
  };
  return <FactList facts={facts} className="border-t px-4 py-2" />;
}
