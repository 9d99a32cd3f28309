import { Download } from "lucide-react";
import type { ReactNode } from "react";
import { formatFilterQuery, type AnswerFilter } from "@/lib/pipeline/views/filter";
import { Popover } from "../ui/popover";

const FORMATS = [
  { format: "csv", name: "CSV", use: "for a spreadsheet" },
  { format: "jsonl", name: "JSON Lines", use: "for scripts" },
];

/** Downloads all answers that match `filter`, not only the current page. */
export function ExportMenu({ filter }: { filter: AnswerFilter }): ReactNode {
  return (
    <>
      <button popoverTarget="export" className="button h-8">
        <Download size={14} /> <span className="max-sm:sr-only">Export</span>
      </button>
      <Popover id="export" aria-label="Export" className="w-60">
        <p className="mb-2 text-xs text-muted">
          Exports every answer in this list, with its review. Both formats can be imported.
        </p>
        {FORMATS.map(({ format, name, use }) => (
          <a
            key={format}
            download
            href={`/api/v1/export${formatFilterQuery(filter) || "?"}&format=${format}`}
            className="-mx-1.5 flex justify-between rounded px-1.5 py-1 font-medium hover:bg-subtle"
          >
            {name} <span className="font-normal text-muted">{use}</span>
          </a>
        ))}
      </Popover>
    </>
  );
}
