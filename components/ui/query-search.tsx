import Form from "next/form";
import type { ReactNode } from "react";

interface Props {
  path: string;
  /** The query parameters that are submitted with the search. */
  preservedParams: Record<string, string>;
  q: string | undefined;
  label: string;
  placeholder?: string;
}

export function QuerySearch({ path, preservedParams, q, label, placeholder = label }: Props): ReactNode {
  return (
    <Form action={path} prefetch={false} className="mr-1.5 w-full sm:w-64">
      {Object.entries(preservedParams).map(([name, value]) => (
        <input key={name} type="hidden" name={name} value={value} />
      ))}
      <input
        key={q}
        type="search"
        name="q"
        dir="auto"
        maxLength={200}
        defaultValue={q}
        aria-label={label}
        placeholder={placeholder}
        className="field h-7 w-full"
      />
    </Form>
  );
}
