import { Plus, X } from "lucide-react";
import type { ReactNode } from "react";

interface Props<T> {
  noun: string;
  items: T[];
  emptyItem: T;
  onChange: (items: T[]) => void;
  children: (item: T, change: (item: T) => void, name: string) => ReactNode;
}

/** Items that each have a few inputs, with buttons to add and remove one. */
export function ListField<T>({ noun, items, emptyItem, onChange, children }: Props<T>): ReactNode {
  return (
    <div className="space-y-2">
      {items.map((item, index) => (
        <div key={index} className="flex items-start gap-1.5">
          {children(item, (changed) => onChange(items.with(index, changed)), `${noun} ${index + 1}`)}
          <button
            type="button"
            className="button h-7.5 px-1.5 disabled:hidden"
            aria-label={`Remove ${noun} ${index + 1}`}
            onClick={() => onChange(items.toSpliced(index, 1))}
          >
            <X size={14} />
          </button>
        </div>
      ))}
      <button type="button" className="button" onClick={() => onChange([...items, emptyItem])}>
        <Plus size={14} /> Add a {noun}
      </button>
    </div>
  );
}
