import { ArrowDown } from "lucide-react";
import type { ReactNode } from "react";
import { DeleteButton } from "@/components/api/delete-button";
import { Panel } from "@/components/ui/panel";
import { buildHref } from "@/lib/shared/text/build-href";
import type { AnswerView } from "@/lib/pipeline/views/views";

/** The sections in page order. One with no content is omitted. */
const SECTIONS = {
  scores: {
    title: "Scores",
    hasContent: ({ diagnosis, review }) =>
      diagnosis !== null &&
      (Boolean(review?.corrections.claims.length) ||
        Object.values(diagnosis.scores).some(({ value }) => value !== null)),
  },
  expected: { title: "Expected result", hasContent: ({ expected }) => Boolean(expected.reference ?? expected.route) },
  rules: { title: "Rules", hasContent: ({ diagnosis }) => Boolean(diagnosis?.rules.length) },
  signals: { title: "Signals", hasContent: ({ signals }) => signals.length > 0 },
  paths: { title: "Chunk paths", hasContent: ({ chunks, dropped }) => chunks.length + dropped.length > 0 },
  turns: { title: "Earlier turns", hasContent: ({ history }) => history.length > 0 },
  prompt: { title: "Prompt", hasContent: ({ prompt }) => prompt.length > 0 },
  spans: { title: "Spans", hasContent: () => true },
} satisfies Record<string, { title: string; hasContent: (answer: AnswerView) => boolean }>;

interface Props {
  id: keyof typeof SECTIONS;
  answer: AnswerView;
  hint: string;
  children: ReactNode;
}

export function Section({ id, answer, hint, children }: Props): ReactNode {
  const { title, hasContent } = SECTIONS[id];
  return (
    hasContent(answer) && (
      <Panel id={id} title={title} hint={hint}>
        {children}
      </Panel>
    )
  );
}

export function SectionLinks({ answer }: { answer: AnswerView }): ReactNode {
  const linkClassName = "flex items-center gap-1 hover:text-ink";
  return (
    <nav aria-label="More about this answer" className="flex flex-wrap gap-x-5 gap-y-2 px-1 font-medium text-muted">
      {Object.entries(SECTIONS)
        .filter(([, { hasContent }]) => hasContent(answer))
        .map(([id, { title }]) => (
          <a key={id} href={`#${id}`} className={linkClassName}>
            <ArrowDown size={13} /> {title}
          </a>
        ))}
      <a href={`/api/v1/answers/${answer.id}`} className={`${linkClassName} sm:ml-auto`}>
        Open as JSON
      </a>
      <DeleteButton
        requiredAction="admin"
        hasLinkStyle
        path={`/api/v1/traces/${answer.traceId}`}
        confirmMessage="Delete this trace with its feedback and reviews? This cannot be undone."
        redirectHref={buildHref("/answers", { project: answer.project })}
      />
    </nav>
  );
}
