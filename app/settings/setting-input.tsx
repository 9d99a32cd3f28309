import type { ChangeEvent, ReactNode } from "react";
import type { SettingView } from "@/lib/features/projects/responses";

export interface SettingField {
  key: string;
  label: string;
  hint?: string;
  placeholder?: string;
  /** `lines` is a string array, edited as one string per line. */
  kind?: "text" | "number" | "secret" | "checkbox" | "lines";
}

/** An input's text, or a checkbox's state. For a secret, null means that it is to be deleted. */
export type SettingInputValue = string | boolean | null;

export function toInputValue({ kind }: SettingField, storedValue: unknown): SettingInputValue {
  return kind === "checkbox"
    ? Boolean(storedValue)
    : [(storedValue as string | string[] | undefined) ?? []].flat().join("\n");
}

/** Converts to the API's value: null resets the field, and undefined leaves it unchanged. */
export function parseInputValue({ kind }: SettingField, value: SettingInputValue): unknown {
  if (typeof value !== "string") return value;
  const text = value.trim();
  if (kind === "lines") return text.split("\n").flatMap((line) => line.trim() || []);
  if (kind === "secret") return text || undefined;
  return text === "" ? null : kind === "number" ? Number(text) : text;
}

interface Props {
  field: SettingField;
  setting: SettingView;
  value: SettingInputValue;
  onChange: (value: SettingInputValue) => void;
}

export function SettingInput({ field: { key, kind, placeholder }, setting, value, onChange }: Props): ReactNode {
  const idAttributes = { id: `${setting.name}-${key}`, name: key };
  if (kind === "checkbox")
    return (
      <input
        {...idAttributes}
        type="checkbox"
        checked={value === true}
        className="mt-1 accent-accent"
        onChange={({ target }) => onChange(target.checked)}
      />
    );
  const textProps = {
    ...idAttributes,
    placeholder,
    className: "field block w-full",
    value: String(value ?? ""),
    onChange: ({ target }: ChangeEvent<HTMLInputElement | HTMLTextAreaElement>) => onChange(target.value),
  };
  if (kind === "lines") return <textarea {...textProps} rows={2} />;
  if (kind !== "secret") return <input {...textProps} type={kind} step="any" />;
  const isSet = setting.secretsSet.includes(key);
  return (
    <>
      <input {...textProps} type="password" autoComplete="off" placeholder={isSet ? "Saved (hidden)" : placeholder} />
      {isSet && (
        <label className="mt-1 flex gap-1.5 text-xs text-muted">
          <input
            type="checkbox"
            name={`forget ${key}`}
            checked={value === null}
            className="accent-accent"
            onChange={({ target }) => onChange(target.checked ? null : "")}
          />{" "}
          Delete the saved value
        </label>
      )}
    </>
  );
}
