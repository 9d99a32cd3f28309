"use client";

import { X } from "lucide-react";
import { useRouter } from "next/navigation";
import { type ReactNode, useOptimistic, useTransition } from "react";
import { buildHref } from "@/lib/shared/text/build-href";
import type { SortedFilter } from "@/lib/pipeline/views/answer-sort";
import { listLinkFilterChips } from "../fixing/chunk-usage";
import { SearchableChip } from "../ui/searchable-chip";
import { getChipClassName } from "../ui/select-chip";
import type { FilterMenu } from "./filter-menus";
import { AttributeChips } from "./attribute-chips";
import { DateFilter } from "./date-filter";

interface Props {
  path: string;
  filter: SortedFilter;
  defaults: SortedFilter | undefined;
  choices: FilterMenu[];
  /** The filters that the page has in addition to `choices`. The default is both. */
  builtInFilters?: ("dates" | "attributes")[];
  /** Query parameters that are not filters, and that a change of filter keeps. */
  pageParameters?: Record<string, string | undefined>;
  /** On a wide screen, sizes the results to exactly the remaining viewport height. */
  fillsHeight?: boolean;
  /** The results, which are dimmed while a navigation is pending. */
  children: ReactNode;
}

export function FilterBar({
  path,
  filter: appliedFilter,
  defaults,
  choices,
  builtInFilters = ["dates", "attributes"],
  pageParameters,
  fillsHeight,
  children,
}: Props): ReactNode {
  const router = useRouter();
  const [pending, startTransition] = useTransition();
  const [filter, setFilter] = useOptimistic(appliedFilter);
  const applyFilter = (nextFilter: SortedFilter): void =>
    startTransition(() => {
      setFilter(nextFilter);
      router.push(buildHref(path, { ...nextFilter, ...pageParameters }));
    });

  return (
    <div className={fillsHeight ? "flex-col xl:flex xl:h-[calc(100dvh-3rem)] xl:min-h-144" : undefined}>
      <search
        aria-label="Filters"
        className="flex gap-1.5 border-b px-4 py-2.5 *:shrink-0 empty:hidden max-sm:overflow-x-auto sm:flex-wrap"
      >
        {choices.map(({ key, ...choice }) => (
          <SearchableChip
            key={key}
            {...choice}
            value={(filter[key] ?? defaults?.[key])?.toString()}
            optional={defaults?.[key] === undefined}
            onChange={(value) => applyFilter({ ...filter, [key]: value })}
          />
        ))}
        {builtInFilters.includes("dates") && (
          <DateFilter from={filter.from} to={filter.to} onChange={(days) => applyFilter({ ...filter, ...days })} />
        )}
        {builtInFilters.includes("attributes") && (
          <AttributeChips filter={filter} onChange={(change) => applyFilter({ ...filter, ...change })} />
        )}
        {filter.traceId && (
          <button className={getChipClassName(true)} onClick={() => applyFilter({ ...filter, traceId: undefined })}>
            <span className="truncate">Trace: {filter.traceId}</span> <X size={13} />
          </button>
        )}
        {listLinkFilterChips(filter).map(({ label, without }) => (
          <button key={label} className={getChipClassName(true)} onClick={() => applyFilter({ ...filter, ...without })}>
            {label} <X size={13} />
          </button>
        ))}
        {Object.keys(filter).some((key) => key !== "project") && (
          <button className="px-1.5 text-muted hover:text-ink" onClick={() => applyFilter({ project: filter.project })}>
            Clear
          </button>
        )}
      </search>
      <div aria-busy={pending} className="min-h-0 flex-1 transition-opacity aria-busy:opacity-50 aria-busy:delay-150">
        {children}
      </div>
    </div>
  );
}
