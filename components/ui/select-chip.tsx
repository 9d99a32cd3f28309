import { clsx } from "clsx";
import { ChevronDown } from "lucide-react";
import type { ReactNode } from "react";

export interface SelectOption {
  value: string;
  label: string;
}

interface Props {
  name: string;
  value: string | undefined;
  options: SelectOption[];
  /** Whether "Any" is a choice. */
  optional?: boolean;
  onChange: (value: string | undefined) => void;
}

export function getChipClassName(isActive: boolean): string {
  return clsx(
    "relative inline-flex h-7 max-w-full items-center gap-1 rounded-md border px-2 whitespace-nowrap outline-accent has-focus-visible:outline-2",
    isActive ? "border-accent/40 bg-accent-soft" : "bg-surface text-muted hover:border-edge hover:text-ink",
  );
}

/** A transparent native `<select>` over a label that is only as wide as the selected option. */
export function SelectChip({ name, value, options, optional = true, onChange }: Props): ReactNode {
  const selectedOption = options.find((option) => option.value === value);
  return (
    <span className={getChipClassName(value !== undefined)}>
      <span aria-hidden className="max-w-64 sm:max-w-88 truncate">
        {name}
        {value !== undefined && <b className="font-medium">: {selectedOption?.label ?? value}</b>}
      </span>
      <ChevronDown size={13} />
      <select
        aria-label={name}
        className="absolute inset-0 w-full opacity-0"
        value={value ?? ""}
        onChange={(event) => onChange(event.target.value || undefined)}
      >
        {optional && <option value="">Any</option>}
        {value !== undefined && !selectedOption && <option>{value}</option>}
        {options.map((option) => (
          <option key={option.value} value={option.value}>
            {option.label}
          </option>
        ))}
      </select>
    </span>
  );
}
