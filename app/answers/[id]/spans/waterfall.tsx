import { clsx } from "clsx";
import { OctagonX, Unlink } from "lucide-react";
import type { ReactNode } from "react";
import { Link } from "@/components/ui/link";
import { Scroller } from "@/components/ui/scroller";
import type { SpanView } from "@/lib/pipeline/views/responses";
import { formatCount, formatDuration, formatNumber } from "@/lib/shared/text/format";
import type { AnswerView } from "@/lib/pipeline/views/views";
import { loadSpans } from "../load-answer";
import { SpanDetails } from "./span-details";

const PAGE_SIZE = 50;
const MAX_INDENT_DEPTH = 10;

function SpanRow({ span, totalMs }: { span: SpanView; totalMs: number }): ReactNode {
  return (
    <>
      <span
        className="flex min-w-0 items-center gap-1.5"
        style={{ paddingLeft: Math.min(span.depth, MAX_INDENT_DEPTH) * 12 }}
      >
        {span.failed && <OctagonX size={13} aria-label="Failed" className="text-bad" />}
        <span className="truncate">{span.name.slice(0, 200) || "(no name)"}</span>
        {span.stage && span.stage !== span.name && <span className="tag py-0 max-sm:hidden">{span.stage}</span>}
        {span.orphan && (
          <span className="tag bg-warn-soft py-0 text-warn">
            <Unlink size={11} /> parent missing
          </span>
        )}
      </span>
      <span className="relative h-2">
        <span
          className={clsx(
            "absolute inset-y-0 min-w-0.5 rounded-xs",
            span.failed ? "bg-bad" : span.stage ? "bg-accent" : "bg-edge",
          )}
          style={{ left: `${(100 * span.offsetMs) / totalMs}%`, width: `${(100 * span.durationMs) / totalMs}%` }}
        />
      </span>
      <span className="text-right text-xs whitespace-nowrap text-muted tabular-nums">
        {formatDuration(span.durationMs)}
      </span>
    </>
  );
}

interface Props {
  answer: AnswerView;
  selectedSpanId: string | undefined;
  spanHref: (spanId: string) => string;
}

/**
 * Renders one page of span rows and the selected span's attributes, so the response size does not grow with the trace.
 */
export async function Waterfall({ answer, selectedSpanId, spanHref }: Props): Promise<ReactNode> {
  const spans = await loadSpans(answer.id);
  const targetSpanId = selectedSpanId ?? answer.diagnosis?.findings[0]?.pointer.spanId ?? answer.gaps[0]?.spanId;
  const index = Math.max(
    0,
    spans.findIndex(({ spanId }) => spanId === targetSpanId),
  );
  const selectedSpan = spans[index];
  if (!selectedSpan) return <p className="px-4 py-3 text-muted">This answer has no spans.</p>;

  const pageStart = index - (index % PAGE_SIZE);
  const rows = spans.slice(pageStart, pageStart + PAGE_SIZE);
  const totalMs = spans.reduce((end, span) => Math.max(end, span.offsetMs + span.durationMs), 0) || 1;
  const pageLinks = [
    { label: "Earlier spans", span: spans[pageStart - PAGE_SIZE] },
    { label: "Later spans", span: spans[pageStart + PAGE_SIZE] },
  ];
  return (
    <div className="grid grid-cols-1 lg:grid-cols-[minmax(0,3fr)_minmax(0,2fr)]">
      <div className="flex max-h-[32rem] flex-col">
        <Scroller key={pageStart} label="Waterfall" className="flex-1 py-1">
          {rows.map((span) => (
            <Link
              key={span.spanId}
              href={spanHref(span.spanId)}
              replace
              scroll={false}
              aria-current={span === selectedSpan}
              className="grid h-7 grid-cols-[minmax(0,3fr)_minmax(0,1fr)_3.5rem] items-center gap-3 px-4 -outline-offset-2 hover:bg-subtle aria-[current=true]:bg-accent-soft sm:grid-cols-[minmax(0,5fr)_minmax(0,4fr)_3.5rem]"
            >
              <SpanRow span={span} totalMs={totalMs} />
            </Link>
          ))}
        </Scroller>
        <p className="flex gap-4 border-t px-4 py-2 text-xs text-muted">
          <span className="mr-auto">
            {rows.length < spans.length &&
              `${formatNumber(pageStart + 1)} to ${formatNumber(pageStart + rows.length)} of `}
            {formatCount(spans.length, "span")}
          </span>
          {pageLinks.map(
            ({ label, span }) =>
              span && (
                <Link key={label} href={spanHref(span.spanId)} replace scroll={false} className="link">
                  {label}
                </Link>
              ),
          )}
        </p>
      </div>
      <SpanDetails key={selectedSpan.spanId} span={selectedSpan} answerId={answer.id} />
    </div>
  );
}
