import type { ReactNode } from "react";
import type { EvidenceGap } from "@/lib/assembly/answer";
import type { AnswerView } from "@/lib/pipeline/views/views";
import { Link } from "../ui/link";
import { Notice } from "../ui/notice";
import { Scroller } from "../ui/scroller";

const GAP_MESSAGES: Record<EvidenceGap["kind"], string> = {
  attributes_dropped:
    "The exporter dropped attributes, so chunks may be missing. Raise OTEL_SPAN_ATTRIBUTE_COUNT_LIMIT.",
  text_cut: "The exporter truncated some text. Raise OTEL_ATTRIBUTE_VALUE_LENGTH_LIMIT.",
  chunk_text_missing: "Some chunks have no text, so claims cannot be checked against them.",
  documents_unreadable:
    "The retrieved documents are in a format that ragcause cannot parse, so they are shown raw on the answer’s page.",
  content_missing: "The LLM span has no messages. Turn on content capture in your instrumentation.",
  content_external:
    "Some content was sent only as a URI in a *_ref attribute, which ragcause does not fetch. Record it on the span too.",
};

export function GapNotices({ answer, spanHref }: { answer: AnswerView; spanHref: (id: string) => string }): ReactNode {
  const gaps = new Map(answer.gaps.map(({ kind, spanId }) => [kind, spanId]));
  if (answer.complete && gaps.size === 0) return null;
  return (
    <Scroller label="Missing from the trace" className="shrink-0 space-y-1 lg:max-h-28">
      {!answer.complete && <Notice>The trace’s root span has not arrived, so part of it may be missing.</Notice>}
      {Array.from(gaps, ([kind, spanId]) => (
        <Notice key={kind}>
          {GAP_MESSAGES[kind]}{" "}
          <Link href={spanHref(spanId)} className="link whitespace-nowrap">
            View the span
          </Link>
        </Notice>
      ))}
    </Scroller>
  );
}
