"use client";

import { ChevronLeft, ChevronRight, Download } from "lucide-react";
import { useRouter } from "next/navigation";
import type { ReactNode } from "react";
import { CopyButton } from "@/components/ui/copy-button";
import { StepLink } from "@/components/ui/step-link";
import { useShortcuts } from "@/components/ui/use-shortcuts";
import { formatTime } from "@/lib/shared/text/format";

interface Props {
  traceId: string;
  time: string;
  previous: string | null;
  next: string | null;
}

export function TitleBar({ traceId, time, previous, next }: Props): ReactNode {
  const router = useRouter();
  useShortcuts([
    { key: "k", repeats: true, run: () => previous && router.push(previous) },
    { key: "j", repeats: true, run: () => next && router.push(next) },
  ]);
  return (
    <>
      <div className="flex min-w-0 flex-wrap items-center gap-x-3 text-xs text-muted max-md:order-last max-md:w-full">
        <time dateTime={time}>{formatTime(time)} UTC</time>
        <span className="flex items-center">
          <code className="max-w-28 truncate xl:max-w-none">{traceId}</code>
          <CopyButton text={traceId} label="Copy the trace id" />
          <a
            download
            href={`/api/v1/answers/${traceId}/trace`}
            aria-label="Download the trace as OTLP JSON"
            title="Download the trace as OTLP JSON"
            className="inline-flex h-6 items-center rounded px-1.5 hover:bg-subtle hover:text-ink"
          >
            <Download size={13} />
          </a>
        </span>
      </div>
      <nav aria-label="Answers in this list" className="ml-auto flex gap-1.5">
        <StepLink href={previous} title="Previous answer (k)">
          <ChevronLeft size={14} /> <span className="max-sm:sr-only">Previous</span>
        </StepLink>
        <StepLink href={next} title="Next answer (j)">
          <span className="max-sm:sr-only">Next</span> <ChevronRight size={14} />
        </StepLink>
      </nav>
    </>
  );
}
