import { FileText } from "lucide-react";
import type { ReactNode } from "react";
import { EmptyState } from "@/components/ui/empty-state";
import { getServerUrl } from "@/components/setup/get-server-url";
import { Pager } from "@/components/ui/pager";
import { CodeBlock } from "@/components/setup/code-block";
import { toShellSafeName } from "@/components/setup/to-shell-safe-name";
import { listDocuments } from "@/lib/features/documents/read-documents";
import { hasAttributeFilter, pickAttributeFilter } from "@/lib/pipeline/views/filter";
import { buildHref } from "@/lib/shared/text/build-href";
import { DocumentTable } from "./document-table";

type DocumentListQuery = Parameters<typeof listDocuments>[0];

async function EmptyDocumentList({ query }: { query: DocumentListQuery }): Promise<ReactNode> {
  const { project, q, uploaded } = query;
  if (hasAttributeFilter(query)) return <EmptyState icon={FileText} title="No document matches these filters" />;
  if (q) return <EmptyState icon={FileText} title={`No document name or source contains “${q}”`} />;
  return uploaded ? (
    <EmptyState icon={FileText} title="No uploaded documents">
      Uploaded documents let a diagnosis show the passage that retrieval missed. An admin can upload text files here, or
      sync a directory of Markdown, HTML and PDF:
      <div className="mt-4 grid grid-cols-1">
        <CodeBlock
          label="Sync a directory"
          code={[
            "ragcause sync ./docs",
            `--url ${await getServerUrl()}`,
            `--project ${toShellSafeName(project) ?? "NAME"}`,
          ].join(" \\\n  ")}
        />
      </div>
    </EmptyState>
  ) : (
    <EmptyState icon={FileText} title="No answer has retrieved a chunk yet">
      Documents appear here when traces reference them, with how often each was retrieved, shown, used and blamed.
    </EmptyState>
  );
}

export async function DocumentList({ query }: { query: DocumentListQuery }): Promise<ReactNode> {
  const { items, total } = await listDocuments(query);
  if (total === 0) return <EmptyDocumentList query={query} />;
  const { project, uploaded, q, sort, offset } = query;
  const getPageHref = (pageOffset: number): string =>
    buildHref("/documents", {
      project,
      ...pickAttributeFilter(query),
      uploaded: uploaded || undefined,
      q,
      sort,
      offset: pageOffset || undefined,
    });
  return (
    <>
      <DocumentTable documents={items} query={query} />
      <Pager total={total} noun="document" offset={offset} buildPageHref={getPageHref} />
    </>
  );
}
