"use client";

import { useQuery } from "@tanstack/react-query";
import { Command } from "cmdk";
import { Search } from "lucide-react";
import { useRouter } from "next/navigation";
import { type ReactNode, useEffect, useEffectEvent } from "react";
import type { AnswerSummary } from "@/lib/pipeline/views/responses";
import { formatDay } from "@/lib/shared/text/format";
import { buildHref } from "@/lib/shared/text/build-href";
import { callApi } from "../api/call-api";
import { CauseLabel } from "../evidence/causes";
import { isTraceIdLike } from "../answer-list/is-trace-id-like";

export interface PaletteDestination {
  name: string;
  href: string;
  /** The type of destination, such as "Page" or "Project". The search matches it too. */
  kind: string;
}

interface Props {
  project: string | undefined;
  destinations: PaletteDestination[];
  text: string;
  onTextChange: (text: string) => void;
  onNavigate: () => void;
}

export const MAX_SEARCH_LENGTH = 2000;
const DEBOUNCE_MS = 100;

/** Rejects without a request if `signal` aborts during the debounce delay. */
async function searchAnswers(project: string | undefined, q: string, signal: AbortSignal): Promise<AnswerSummary[]> {
  if (!isTraceIdLike(q)) await new Promise((resolve) => setTimeout(resolve, DEBOUNCE_MS));
  const path = buildHref("/api/v1/answers", { project, q, limit: 7 });
  return (await callApi<{ items: AnswerSummary[] }>("GET", path, undefined, signal)).items;
}

export function PaletteSearch({ project, destinations, text, onTextChange, onNavigate }: Props): ReactNode {
  const router = useRouter();
  const q = text.trim();
  const { data: answers, error } = useQuery({
    queryKey: ["answer-search", project, q],
    queryFn: ({ signal }) => searchAnswers(project, q, signal),
    enabled: q !== "",
  });

  const navigateTo = (url: string): void => {
    onNavigate();
    router.push(url);
  };
  const buildAnswerHref = (answer: AnswerSummary): string =>
    buildHref(`/answers/${answer.id}`, { project: answer.project });

  const traceMatch = answers?.length === 1 && isTraceIdLike(q) ? answers[0] : undefined;
  const openAnswer = useEffectEvent((answer: AnswerSummary) => navigateTo(buildAnswerHref(answer)));
  useEffect(() => traceMatch && openAnswer(traceMatch), [traceMatch]);

  const words = q.toLowerCase().split(/\s+/);
  // Answers come last, so that nothing moves under the cursor when they arrive.
  const options: (Omit<PaletteDestination, "kind"> & { kind: ReactNode })[] = [
    ...destinations.filter(({ name, kind }) => words.every((word) => `${name} ${kind}`.toLowerCase().includes(word))),
    ...(q ? [{ name: `All answers with “${q}”`, href: buildHref("/answers", { project, q }), kind: "Search" }] : []),
    ...(answers ?? []).map((answer) => ({
      name: answer.question || answer.traceId,
      href: buildAnswerHref(answer),
      kind: (
        <span className="flex items-center gap-3">
          <CauseLabel cause={answer.cause} isRefusal={answer.plainRefusal} />
          <span className="min-w-20 text-right max-sm:hidden">{formatDay(answer.time)}</span>
        </span>
      ),
    })),
  ];

  return (
    // Without a `tabIndex` on the root, the dialog gives the initial focus to the input.
    <Command label="Search pages and answers" shouldFilter={false} vimBindings={false} tabIndex={undefined} loop>
      <div className="flex items-center gap-2.5 border-b px-3.5">
        <Search size={15} className="text-muted" />
        <Command.Input
          dir="auto"
          placeholder="Search pages, projects and answers, or paste a trace id"
          maxLength={MAX_SEARCH_LENGTH}
          className="h-11 min-w-0 flex-1 text-base outline-none"
          value={text}
          onValueChange={onTextChange}
        />
      </div>
      <Command.List label="Results" className="max-h-[60dvh] overflow-y-auto p-1.5">
        {options.map((option) => (
          <Command.Item
            key={option.href}
            value={option.href}
            className="flex h-8 cursor-pointer items-center justify-between gap-4 rounded-md px-2 aria-selected:bg-accent-soft"
            onSelect={() => navigateTo(option.href)}
          >
            <span dir="auto" className="truncate">
              {option.name}
            </span>
            <span className="shrink-0 text-xs text-muted">{option.kind}</span>
          </Command.Item>
        ))}
      </Command.List>
      {(error || answers?.length === 0) && (
        <output className="block border-t px-3.5 py-2 text-xs text-muted">
          {error?.message ?? "No answer matches."}
        </output>
      )}
    </Command>
  );
}
