"use client";

import { createColumnHelper } from "@tanstack/react-table";
import { clsx } from "clsx";
import { type ReactNode, useMemo } from "react";
import { DataTable, type Features } from "@/components/ui/data-table";
import { CHUNK_USAGE_LABELS } from "@/components/fixing/chunk-usage";
import { Link } from "@/components/ui/link";
import type { DocumentScope, listDocuments } from "@/lib/features/documents/read-documents";
import type { DocumentView } from "@/lib/features/documents/responses";
import { pickAttributeFilter } from "@/lib/pipeline/views/filter";
import { formatTime } from "@/lib/shared/text/format";
import { buildHref } from "@/lib/shared/text/build-href";
import { UsageCount } from "./usage-count";

const column = createColumnHelper<Features, DocumentView & { scope: DocumentScope }>();

const NAME_COLUMN = column.display({
  id: "name",
  header: "Document",
  meta: { isRowHeader: true },
  cell: ({
    row: {
      original: { id, scope, name, source },
    },
  }) => (
    <Link href={buildHref(`/documents/${id}`, scope)} className="group block font-normal">
      <bdi className="block truncate font-medium group-hover:text-accent">{name}</bdi>
      {source !== name && <bdi className="block truncate text-xs text-muted">{source}</bdi>}
    </Link>
  ),
});

const UPLOADED_COLUMNS = column.columns([
  NAME_COLUMN,
  column.display({
    id: "since",
    header: "Last edited (UTC)",
    meta: { className: "w-44 text-muted" },
    cell: ({ row }) => formatTime(row.original.since),
  }),
]);

const RETRIEVED_COLUMNS = column.columns([
  NAME_COLUMN,
  ...CHUNK_USAGE_LABELS.map(({ use, label, description: meaning }) =>
    column.accessor(use, {
      header: label,
      meta: {
        tooltip: meaning,
        className: clsx("w-24 text-right lg:w-32", (use === "shown" || use === "used") && "max-sm:hidden"),
      },
      cell: ({ row: { original } }) => (
        <UsageCount count={original[use]} use={use} filter={{ ...original.scope, document: original.id }} />
      ),
    }),
  ),
]);

interface Props {
  documents: DocumentView[];
  query: Parameters<typeof listDocuments>[0];
}

export function DocumentTable({ documents, query }: Props): ReactNode {
  const { uploaded, q, sort } = query;
  const scope = useMemo(() => ({ project: query.project, ...pickAttributeFilter(query) }), [query]);
  const rows = useMemo(() => documents.map((document) => ({ ...document, scope })), [documents, scope]);
  const getHref = (columnId: string): string => buildHref("/documents", { ...scope, q, sort: columnId });
  return (
    <DataTable
      label="Documents"
      columns={uploaded ? UPLOADED_COLUMNS : RETRIEVED_COLUMNS}
      rows={rows}
      sort={uploaded ? undefined : { columnId: sort, getHref }}
    />
  );
}
