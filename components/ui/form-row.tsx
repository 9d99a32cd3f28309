import type { ReactNode } from "react";

interface Props {
  /** The id of the labelled input, if the row has exactly one. */
  id?: string;
  label: string;
  hint?: string;
  children: ReactNode;
}

export function FormRow({ id, label, hint, children }: Props): ReactNode {
  const Label = id ? "label" : "div";
  return (
    <div className="grid grid-cols-1 gap-x-6 gap-y-1 sm:grid-cols-[15rem_minmax(0,1fr)]">
      <Label htmlFor={id}>
        <span className="font-medium">{label}</span>
        <span className="block text-xs text-muted">{hint}</span>
      </Label>
      <div>{children}</div>
    </div>
  );
}
