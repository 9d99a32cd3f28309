import { Calendar } from "lucide-react";
import { type ReactNode, useId } from "react";
import { formatDay } from "@/lib/shared/text/format";
import { Popover } from "../ui/popover";
import { getChipClassName } from "../ui/select-chip";

interface DateRange {
  from?: string;
  to?: string;
}

const FIELDS = [
  { name: "from", label: "On or after" },
  { name: "to", label: "Before" },
] as const;

export function DateFilter({
  onChange,
  ...dateRange
}: DateRange & { onChange: (dateRange: DateRange) => void }): ReactNode {
  const id = useId();
  const rangeLabels = [
    dateRange.from && `from ${formatDay(dateRange.from)}`,
    dateRange.to && `before ${formatDay(dateRange.to)}`,
  ].filter(Boolean);
  return (
    <>
      <button popoverTarget={id} className={getChipClassName(rangeLabels.length > 0)}>
        <Calendar size={13} />
        <span className="truncate">
          Dates{rangeLabels.length > 0 && <b className="font-medium">: {rangeLabels.join(", ")}</b>}
        </span>
      </button>
      <Popover
        id={id}
        key={rangeLabels.join()}
        className="w-64 space-y-2"
        onSubmit={(event) => {
          event.preventDefault();
          event.currentTarget.hidePopover();
          onChange(Object.fromEntries(new FormData(event.currentTarget)));
        }}
      >
        {FIELDS.map(({ name, label }) => (
          <label key={name} className="flex items-center justify-between gap-2 text-muted">
            {label}
            <input type="date" name={name} max="9999-12-31" defaultValue={dateRange[name]} className="field text-ink" />
          </label>
        ))}
        <div className="flex items-center justify-between pt-1">
          <span className="text-xs text-muted">Days are in UTC.</span>
          <button className="button button-primary">Apply</button>
        </div>
      </Popover>
    </>
  );
}
