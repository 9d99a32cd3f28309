import type { ReactNode } from "react";
import type { AnswerView } from "@/lib/pipeline/views/views";
import { ChunksPane } from "./chunks-pane";
import { ClaimsPane } from "./claims-pane";
import { getInitialFocus } from "./focus";
import { FocusProvider } from "./focus-context";
import { GapNotices } from "./gap-notices";
import { OtherFindings } from "./other-findings";
import { Question } from "./question";

interface Props {
  answer: AnswerView;
  spanHref: (id: string) => string;
  /** The URL of the answer's page, if this is rendered on another page. Null disables links to it. */
  answerHref?: string | null;
  /** Shown after the chunks. */
  children?: ReactNode;
}

/**
 * Shows the question and answer next to the chunks. It shrinks to the available height, and its panes scroll. The inbox
 * renders it on the client, so no descendant may call a service function.
 */
export function EvidencePanes({ answer, spanHref, answerHref = "", children }: Props): ReactNode {
  const { id, diagnosis, error, review } = answer;
  const initialFocus = diagnosis ? getInitialFocus(diagnosis) : {};
  return (
    <FocusProvider key={JSON.stringify(initialFocus)} initialFocus={initialFocus}>
      <GapNotices answer={answer} spanHref={spanHref} />
      <div className="flex min-h-0 flex-col gap-3 lg:flex-row">
        <div className="flex min-w-0 flex-col gap-3 lg:flex-1 lg:overflow-y-auto">
          {/* It shrinks to its height or its content, whichever is less, so that the answer stays readable. */}
          <div className="card flex grow basis-[content] flex-col overflow-clip lg:h-96">
            <Question answer={answer} answerHref={answerHref} />
            <ClaimsPane id={id} answer={answer.answer} error={error} diagnosis={diagnosis} review={review} />
          </div>
          {diagnosis && <OtherFindings diagnosis={diagnosis} spanHref={spanHref} />}
        </div>
        <ChunksPane answer={answer} answerHref={answerHref}>
          {children}
        </ChunksPane>
      </div>
    </FocusProvider>
  );
}
