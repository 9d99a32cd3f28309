import type { ReactNode } from "react";
import { CASE_FIELD_LABELS } from "@/components/review/case-field-labels";
import { Scroller } from "@/components/ui/scroller";
import type { CaseReplacement, ImportPreview } from "@/lib/features/golden-cases/responses";
import { formatCount, formatNumber, formatTime } from "@/lib/shared/text/format";

const FIELD_LABELS: Record<string, string> = CASE_FIELD_LABELS;

function ReplacementItem({ question, conflictingEditAt, fields }: CaseReplacement): ReactNode {
  return (
    <li className="space-y-1 px-4 py-2.5">
      <div className="flex flex-wrap items-center gap-2">
        <h3 dir="auto" className="truncate font-medium">
          {question}
        </h3>
        {conflictingEditAt && (
          <span className="tag bg-warn-soft text-warn">Edited here, {formatTime(conflictingEditAt)} UTC</span>
        )}
      </div>
      {fields.map(({ field, stored, incoming }) => (
        <div key={field} className="grid grid-cols-1 gap-x-4 sm:grid-cols-[9rem_1fr_1fr]">
          <span className="text-muted">{FIELD_LABELS[field] ?? field}</span>
          <p className="verbatim">
            <span className="text-muted">Now:</span> <bdi>{stored ?? "–"}</bdi>
          </p>
          <p className="verbatim">
            <span className="text-muted">In the file:</span> <bdi>{incoming ?? "–"}</bdi>
          </p>
        </div>
      ))}
    </li>
  );
}

interface Props {
  fileName: string;
  preview: ImportPreview;
  onImport: (conflicts: "keep" | "replace") => void;
  onCancel: () => void;
}

/** Shows what a file would replace, before anything is stored. */
export function ImportReview({ fileName, preview, onImport, onCancel }: Props): ReactNode {
  const { added, updated, unchanged, conflictCount, replacements } = preview;
  return (
    <section aria-label="Import preview" className="card min-w-0 basis-full">
      <div className="border-b px-4 py-2.5">
        <h2 className="font-semibold wrap-anywhere">
          {fileName} would replace {formatCount(updated, "case")}
        </h2>
        <p className="text-muted">
          {conflictCount > 0 && `The file lacks the latest edit of ${formatCount(conflictCount, "case")}. `}
          {formatNumber(added)} new, {formatNumber(unchanged)} unchanged. Nothing is stored yet.
        </p>
      </div>
      <Scroller label="Cases that would be replaced" className="max-h-96">
        <ul className="divide-y">
          {replacements.map((replacement) => (
            <ReplacementItem key={replacement.caseId} {...replacement} />
          ))}
          {updated > replacements.length && (
            <li className="px-4 py-2.5 text-muted">and {formatNumber(updated - replacements.length)} more</li>
          )}
        </ul>
      </Scroller>
      <div className="flex flex-wrap justify-end gap-1.5 border-t px-4 py-2.5">
        <button className="button" onClick={onCancel}>
          Cancel
        </button>
        {conflictCount > 0 && (
          <button className="button" onClick={() => onImport("replace")}>
            Overwrite the edits
          </button>
        )}
        <button className="button button-primary" onClick={() => onImport("keep")}>
          {conflictCount > 0 ? "Import, and keep the edits" : `Replace ${formatCount(updated, "case")}`}
        </button>
      </div>
    </section>
  );
}
