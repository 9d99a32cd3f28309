import type { ReactNode } from "react";
import { TruncatedText } from "@/components/ui/truncated-text";
import { Notice } from "@/components/ui/notice";
import { Scroller } from "@/components/ui/scroller";
import type { SpanView } from "@/lib/pipeline/views/responses";
import { formatCount, formatDuration } from "@/lib/shared/text/format";
import { AttributeList } from "../attribute-list";

const MAX_EVENTS = 20;

export function SpanDetails({ span, answerId }: { span: SpanView; answerId: string }): ReactNode {
  const jsonHref = `/answers/${answerId}/spans/${span.spanId}`;
  const groups = [
    { title: "Attributes", attributes: span.attributes },
    ...span.events.slice(0, MAX_EVENTS).map(({ name, offsetMs, attributes }) => ({
      title: `Event at ${formatDuration(offsetMs)}: ${name}`,
      attributes,
    })),
    { title: "Resource", attributes: span.resource },
  ];
  return (
    <Scroller label="Span details" className="max-h-[32rem] space-y-3 bg-page px-4 py-3 max-lg:border-t lg:border-l">
      <div>
        <h3 className="line-clamp-2 font-semibold wrap-anywhere">{span.name}</h3>
        <p className="text-xs text-muted">
          <code>{span.spanId}</code> · starts at {formatDuration(span.offsetMs)} · takes{" "}
          {formatDuration(span.durationMs)} ·{" "}
          <a href={jsonHref} className="link">
            JSON
          </a>
        </p>
      </div>
      {span.failed && (
        <p className="verbatim rounded-md bg-bad-soft px-3 py-1.5">
          <b className="font-semibold">Failed.</b>{" "}
          <TruncatedText text={span.statusMessage} limit={2000} jsonHref={jsonHref} />
        </p>
      )}
      {span.orphan && <Notice>Its parent, span {span.parentId}, has not arrived.</Notice>}
      {span.droppedAttributes > 0 && (
        <Notice>The exporter dropped {formatCount(span.droppedAttributes, "attribute")} at its limit.</Notice>
      )}
      {span.events.length > MAX_EVENTS && (
        <Notice>
          The first {MAX_EVENTS} of {formatCount(span.events.length, "event")} are shown. The JSON has them all.
        </Notice>
      )}
      {groups.map(({ title, attributes }, index) => (
        <div key={index} className="border-t pt-3">
          <h4 className="mb-2 text-xs font-semibold wrap-anywhere">{title}</h4>
          <AttributeList attributes={attributes} jsonHref={jsonHref} />
        </div>
      ))}
    </Scroller>
  );
}
