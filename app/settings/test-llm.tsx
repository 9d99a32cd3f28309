"use client";

import { type ReactNode, useState } from "react";
import { useRequest } from "@/components/api/use-request";
import type { LlmTestResult } from "@/lib/features/judge/responses";
import { applyFieldLabels } from "@/lib/shared/text/field-labels";
import { formatDuration } from "@/lib/shared/text/format";
import { buildHref } from "@/lib/shared/text/build-href";
import { type SettingField, parseInputValue } from "./setting-input";

function describeResult({ isCorrect, durationMs }: LlmTestResult): string {
  const duration = formatDuration(durationMs);
  return isCorrect
    ? `The LLM diagnosed an example correctly in ${duration}.`
    : `The LLM replied in ${duration}, but misdiagnosed a simple example. Try a more capable model.`;
}

/** Tests the values that are typed in the enclosing form. */
export function TestLlm({ project, fields }: { project: string; fields: SettingField[] }): ReactNode {
  const { send, pending, error } = useRequest();
  const [result, setResult] = useState<LlmTestResult | null>(null);
  const labels = Object.fromEntries(fields.map(({ key, label }) => [key, label]));

  function sendTest(form: FormData): void {
    const values = fields.map((field) => [
      field.key,
      parseInputValue(field, form.has(`forget ${field.key}`) ? null : (form.get(field.key) as string)),
    ]);
    setResult(null);
    send("POST", buildHref("/api/v1/judge/test", { project }), Object.fromEntries(values), (response) =>
      setResult(response as LlmTestResult),
    );
  }

  const hasFailed = !pending && (error !== null || result?.isCorrect === false);
  return (
    <>
      <output className={hasFailed ? "text-bad" : "text-muted empty:hidden"}>
        {pending
          ? "Testing…"
          : error
            ? `The test failed. ${applyFieldLabels(error, labels)}`
            : result && describeResult(result)}
      </output>
      <button
        type="button"
        className="button"
        disabled={pending}
        onClick={({ currentTarget }) => sendTest(new FormData(currentTarget.form!))}
      >
        Test
      </button>
    </>
  );
}
