"use client";

import { useMutation } from "@tanstack/react-query";
import { useRouter } from "next/navigation";
import { Fragment, type ReactNode, useState } from "react";
import { FormRow } from "@/components/ui/form-row";
import { Notice } from "@/components/ui/notice";
import { useRequest } from "@/components/api/use-request";
import type { SettingView } from "@/lib/features/projects/responses";
import { applyFieldLabels } from "@/lib/shared/text/field-labels";
import { buildHref } from "@/lib/shared/text/build-href";
import {
  type SettingField,
  type SettingInputValue,
  parseInputValue,
  SettingInput,
  toInputValue,
} from "./setting-input";

export type { SettingField };

/** An unsaved value, and the stored value that was on screen when editing began. */
interface FieldEdit {
  value: SettingInputValue;
  base: unknown;
}

interface Props {
  setting: SettingView;
  fields: SettingField[];
  /** Controls next to the Save button. They remount on each edit, which clears results for outdated values. */
  children?: ReactNode;
  /** An endpoint that takes the same body as the setting's own, and the label of the button that calls it. */
  submit?: { path: string; label: string };
  /** Called with the edited fields before they are sent. Nothing is saved unless it resolves to true. */
  confirmChange?: (change: Record<string, unknown>) => Promise<boolean>;
}

/**
 * Sends only the edited fields, each with its original value as a precondition. Unedited fields show the server's
 * current values.
 */
export function SettingForm({ setting, fields, children, submit, confirmChange }: Props): ReactNode {
  const router = useRouter();
  const { send, pending, error: saveError } = useRequest();
  const [edits, setEdits] = useState<Record<string, FieldEdit>>({});
  const [isSaved, setIsSaved] = useState(false);
  const { mutate: submitEdits, isPending: isConfirming, error: confirmError } = useMutation({ mutationFn: saveEdits });
  const error = confirmError?.message ?? saveError;
  const labels = Object.fromEntries(fields.map(({ key, label }) => [key, label]));
  const getStoredValue = (key: string): unknown => setting.value[key] ?? null;
  const isStale = (key: string): boolean =>
    key in edits && JSON.stringify(edits[key]!.base) !== JSON.stringify(getStoredValue(key));

  function editField(
    key: string,
    value: SettingInputValue,
    base = key in edits ? edits[key]!.base : getStoredValue(key),
  ): void {
    setEdits({ ...edits, [key]: { value, base } });
    setIsSaved(false);
  }

  async function saveEdits(): Promise<void> {
    const editedFields = fields.filter(({ key }) => key in edits);
    const change = editedFields.map((field) => [field.key, parseInputValue(field, edits[field.key]!.value)]);
    if (confirmChange && !(await confirmChange(Object.fromEntries(change)))) return;
    const expected = editedFields.filter(({ kind }) => kind !== "secret").map(({ key }) => [key, edits[key]!.base]);
    const finishSave = (): void => {
      // An edit made while the request was in flight stays.
      setEdits((latest) => Object.fromEntries(Object.entries(latest).filter(([key, edit]) => edit !== edits[key])));
      setIsSaved(true);
      router.refresh();
    };
    const body = { ...Object.fromEntries(change), expected: Object.fromEntries(expected) };
    send(
      "PUT",
      buildHref(submit?.path ?? `/api/v1/settings/${setting.name}`, { project: setting.project }),
      body,
      finishSave,
      () => router.refresh(),
    );
  }

  return (
    <form
      className="space-y-3"
      onSubmit={(event) => {
        event.preventDefault();
        submitEdits();
      }}
    >
      {fields.map((field) => {
        const { key, label, hint } = field;
        const storedInput = toInputValue(field, getStoredValue(key));
        const value = key in edits ? edits[key]!.value : storedInput;
        return (
          <FormRow key={key} id={`${setting.name}-${key}`} label={label} hint={hint}>
            <SettingInput field={field} setting={setting} value={value} onChange={(next) => editField(key, next)} />
            {isStale(key) && !pending && (
              <div className="mt-1.5">
                <Notice>
                  Someone else has changed this to{" "}
                  <bdi className="verbatim font-medium">{describeValue(storedInput)}</bdi>.{" "}
                  <button
                    type="button"
                    className="link"
                    onClick={() => editField(key, storedInput, getStoredValue(key))}
                  >
                    Use theirs
                  </button>{" "}
                  or{" "}
                  <button type="button" className="link" onClick={() => editField(key, value, getStoredValue(key))}>
                    keep yours
                  </button>
                  .
                </Notice>
              </div>
            )}
          </FormRow>
        );
      })}
      <div className="flex flex-wrap items-center justify-end gap-3">
        <output className={error ? "text-bad" : "text-muted"}>
          {error
            ? `Not saved. ${applyFieldLabels(error, labels)}`
            : isSaved && Object.keys(edits).length === 0 && "Saved."}
        </output>
        <Fragment key={JSON.stringify(edits)}>{children}</Fragment>
        <button className="button" disabled={pending || isConfirming}>
          {submit?.label ?? "Save"}
        </button>
      </div>
    </form>
  );
}

function describeValue(value: SettingInputValue): string {
  return typeof value === "boolean" ? (value ? "on" : "off") : value || "nothing";
}
