"use client";

import { useMutation } from "@tanstack/react-query";
import { clsx } from "clsx";
import { Sparkles, Upload } from "lucide-react";
import { useRouter } from "next/navigation";
import { type ReactNode, useRef, useState } from "react";
import { callApi } from "@/components/api/call-api";
import type { CaseImportCounts, ImportPreview } from "@/lib/features/golden-cases/responses";
import { formatCount } from "@/lib/shared/text/format";
import { buildHref } from "@/lib/shared/text/build-href";
import { ImportReview } from "./import-review";

const DRAFT_COUNT = 10;

/** Renders the draft and import buttons, then `children`, then a status line. */
export function AddCases({ project, children }: { project: string; children: ReactNode }): ReactNode {
  const router = useRouter();
  const fileInputRef = useRef<HTMLInputElement>(null);
  const [pendingImport, setPendingImport] = useState<{ file: File; preview: ImportPreview }>();

  const {
    mutate,
    variables,
    data: resultText,
    error,
    isPending: isBusy,
  } = useMutation({
    mutationFn: ({ task }: { progressText: string; task: () => Promise<string> }) => task(),
    onMutate: () => setPendingImport(undefined),
    onSuccess: () => router.refresh(),
  });

  async function previewFile(file: File): Promise<string> {
    const path = buildHref("/api/v1/evals/golden/preview", { project, name: file.name });
    const preview = await callApi<ImportPreview>("POST", path, file);
    if (preview.updated === 0) return await importFile(file, { conflicts: "keep" });
    setPendingImport({ file, preview });
    return "";
  }
  async function importFile(file: File, options: { conflicts: string; previewedAt?: string }): Promise<string> {
    const { added, updated, unchanged } = await callApi<CaseImportCounts>(
      "POST",
      buildHref("/api/v1/evals/golden", { project, name: file.name, ...options }),
      file,
    );
    return `${formatCount(added, "case")} added, ${updated} replaced, ${unchanged} unchanged.`;
  }
  async function requestDrafts(): Promise<string> {
    const { added, problem } = await callApi<{ added: number; problem?: string }>(
      "POST",
      buildHref("/api/v1/evals/drafts", { project }),
      { count: DRAFT_COUNT },
    );
    return `${formatCount(added, "case")} drafted. No run uses a draft until a reviewer accepts it. ${problem ?? ""}`;
  }

  return (
    <>
      <button
        className="button"
        disabled={isBusy}
        title={`Have the project’s LLM draft ${DRAFT_COUNT} cases from its documents`}
        onClick={() => mutate({ progressText: "Drafting cases…", task: requestDrafts })}
      >
        <Sparkles size={14} /> Draft
      </button>
      <button
        className="button"
        disabled={isBusy}
        title="JSON Lines, JSON or CSV"
        onClick={() => fileInputRef.current?.click()}
      >
        <Upload size={14} /> Import
      </button>
      <input
        ref={fileInputRef}
        type="file"
        hidden
        aria-label="File of cases"
        onChange={({ currentTarget }) => {
          const file = currentTarget.files?.[0];
          if (file) mutate({ progressText: `Reading ${file.name}…`, task: () => previewFile(file) });
          currentTarget.value = "";
        }}
      />
      {children}
      <output className={clsx("verbatim basis-full empty:hidden", error ? "text-bad" : "text-muted")}>
        {isBusy ? variables.progressText : (error?.message ?? resultText)}
      </output>
      {pendingImport && (
        <ImportReview
          fileName={pendingImport.file.name}
          preview={pendingImport.preview}
          onImport={(conflicts) =>
            mutate({
              progressText: "Importing…",
              task: () => importFile(pendingImport.file, { conflicts, previewedAt: pendingImport.preview.previewedAt }),
            })
          }
          onCancel={() => setPendingImport(undefined)}
        />
      )}
    </>
  );
}
