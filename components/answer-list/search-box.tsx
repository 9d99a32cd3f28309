"use client";

import { Search } from "lucide-react";
import { useRouter } from "next/navigation";
import { type ReactNode, useEffect, useRef } from "react";
import { buildHref } from "@/lib/shared/text/build-href";
import type { AnswerFilter } from "@/lib/pipeline/views/filter";
import { isTraceIdLike } from "./is-trace-id-like";
import { useShortcuts } from "../ui/use-shortcuts";

export function SearchBox({ path, filter }: { path: string; filter: AnswerFilter }): ReactNode {
  const router = useRouter();
  const inputRef = useRef<HTMLInputElement>(null);
  const lastQueryRef = useRef(filter.q ?? "");
  useShortcuts([{ key: "/", run: () => inputRef.current?.select() }]);

  // Syncs the input when the URL changes externally, such as on Back, without overwriting text typed since the last
  // search.
  useEffect(() => {
    const q = filter.q ?? "";
    if (inputRef.current && q !== lastQueryRef.current) inputRef.current.value = q;
    lastQueryRef.current = q;
  }, [filter.q]);

  const submitSearch = (): void => {
    lastQueryRef.current = inputRef.current?.value.trim() ?? "";
    router.push(buildHref(path, { ...filter, q: lastQueryRef.current }));
  };

  return (
    <form
      action={path}
      className="relative ml-auto max-w-md min-w-48 flex-1"
      onSubmit={(event) => {
        event.preventDefault();
        submitSearch();
      }}
    >
      <input type="hidden" name="project" value={filter.project} />
      <Search size={14} className="pointer-events-none absolute top-2.25 left-2.5 text-muted" />
      <input
        ref={inputRef}
        type="search"
        name="q"
        dir="auto"
        aria-label="Search"
        placeholder="Search, or paste a trace id"
        autoComplete="off"
        maxLength={2000}
        defaultValue={filter.q}
        className="field peer h-8 w-full pl-8"
        onChange={({ target: { value }, nativeEvent }) => {
          const isPastedId = (nativeEvent as InputEvent).inputType === "insertFromPaste" && isTraceIdLike(value);
          if (isPastedId || (value === "" && filter.q)) submitSearch();
        }}
      />
      <kbd className="tag pointer-events-none absolute top-1.5 right-1.5 hidden font-sans lg:peer-placeholder-shown:block">
        /
      </kbd>
    </form>
  );
}
