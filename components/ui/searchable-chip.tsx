"use client";

import { keepPreviousData, useQuery } from "@tanstack/react-query";
import { Command } from "cmdk";
import { ChevronDown } from "lucide-react";
import { type ComponentProps, type ReactNode, useEffect, useEffectEvent, useId, useState } from "react";
import type { Facets } from "@/lib/features/answers/responses";
import { buildHref } from "@/lib/shared/text/build-href";
import { formatCount, formatNumber } from "@/lib/shared/text/format";
import { formatLabelValue, type LabelKey } from "@/lib/shared/text/labels";
import { callApi } from "../api/call-api";
import { Popover } from "./popover";
import { getChipClassName, SelectChip } from "./select-chip";

/** The label whose values a chip searches. */
export interface LabelSource {
  project: string;
  environment?: string;
  label: LabelKey;
}

const ITEM_CLASS_NAME =
  "flex h-7 cursor-pointer items-center justify-between gap-3 rounded-md px-2 aria-selected:bg-accent-soft";

function LabelSearch({
  name,
  source: { label, ...scope },
  optional,
  onSelect,
}: {
  name: string;
  source: LabelSource;
  optional: boolean;
  onSelect: (value: string | undefined) => void;
}): ReactNode {
  const [search, setSearch] = useState("");
  const path = buildHref("/api/v1/facets", { ...scope, search: search.trim() });
  const { data, error, isPlaceholderData } = useQuery({
    queryKey: ["facets", path],
    queryFn: ({ signal }) => callApi<Facets>("GET", path, undefined, signal),
    placeholderData: keepPreviousData,
  });
  const values = label === "release" ? data?.release.toReversed() : data?.[label];
  // cmdk highlights the first item when the search text changes, which is before its results arrive.
  const [highlightedItem, setHighlightedItem] = useState("");
  const firstItem = search && values?.[0] ? `value ${values[0].value}` : "";
  const [isEnterPending, setIsEnterPending] = useState(false);
  const pendingValue = isEnterPending && !isPlaceholderData ? values?.[0]?.value : undefined;
  const selectValue = useEffectEvent(onSelect);
  useEffect(() => {
    if (pendingValue !== undefined) selectValue(pendingValue);
  }, [pendingValue]);
  return (
    <Command
      onKeyDown={({ key }) => setIsEnterPending(key === "Enter" && search !== "" && (isPlaceholderData || !data))}
      label={`Search ${name}`}
      value={isPlaceholderData ? "" : highlightedItem || firstItem}
      onValueChange={setHighlightedItem}
      shouldFilter={false}
      vimBindings={false}
      tabIndex={undefined}
    >
      <Command.Input
        ref={(input) => void requestAnimationFrame(() => input?.focus())}
        dir="auto"
        placeholder="Search"
        maxLength={500}
        className="field mb-1.5 w-full"
        value={search}
        onValueChange={(text) => {
          setSearch(text);
          setHighlightedItem("");
          setIsEnterPending(false);
        }}
      />
      <Command.List label={name} className="max-h-72 overflow-y-auto">
        {optional && !search && (
          <Command.Item className={ITEM_CLASS_NAME} onSelect={() => onSelect(undefined)}>
            Any
          </Command.Item>
        )}
        {values?.map(({ value, count }) => (
          <Command.Item
            key={value}
            value={`value ${value}`}
            disabled={isPlaceholderData}
            className={ITEM_CLASS_NAME}
            onSelect={() => onSelect(value)}
          >
            <bdi className="truncate">{formatLabelValue(value)}</bdi>
            <span className="text-xs text-muted tabular-nums">{formatNumber(count)}</span>
          </Command.Item>
        ))}
      </Command.List>
      <output className="mt-1.5 block px-2 text-xs text-muted">
        {error?.message ??
          (data && (values?.length ? `All others: ${formatCount(data.other[label], "answer")}` : "No value matches."))}
      </output>
    </Command>
  );
}

/** A `SelectChip`, or a menu that searches `source` if `options` are only some of its values. */
export function SearchableChip({
  source,
  ...props
}: ComponentProps<typeof SelectChip> & { source?: LabelSource }): ReactNode {
  const id = useId();
  if (!source) return <SelectChip {...props} />;
  const { name, value, optional = true, onChange } = props;
  return (
    <>
      <button popoverTarget={id} className={getChipClassName(value !== undefined)}>
        <span className="max-w-64 truncate sm:max-w-88">
          {name}
          {value !== undefined && <b className="font-medium">: {formatLabelValue(value)}</b>}
        </span>
        <ChevronDown size={13} />
      </button>
      <Popover id={id} key={value} className="w-88" onSubmit={(event) => event.preventDefault()}>
        <LabelSearch
          name={name}
          source={source}
          optional={optional}
          onSelect={(selectedValue) => {
            document.getElementById(id)?.hidePopover();
            onChange(selectedValue);
          }}
        />
      </Popover>
    </>
  );
}
