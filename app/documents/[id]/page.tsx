import { FileText } from "lucide-react";
import type { Metadata } from "next";
import type { ReactNode } from "react";
import { AnswerTable } from "@/components/answer-list/answer-table";
import { AttributePicker } from "@/components/answer-list/attribute-chips";
import { readFilter } from "@/components/answer-list/read-filter";
import { DeleteButton } from "@/components/api/delete-button";
import { EmptyState } from "@/components/ui/empty-state";
import { CHUNK_USAGE_LABELS } from "@/components/fixing/chunk-usage";
import { Link } from "@/components/ui/link";
import { Panel } from "@/components/ui/panel";
import { Shell } from "@/components/shell/shell";
import { resolveProject, type SearchParamsProps } from "@/components/shell/workspace";
import { getDocumentKey } from "@/lib/assembly/chunk-keys";
import { listAnswers } from "@/lib/features/answers/list-answers";
import type { UsageCounts } from "@/lib/diagnosis/chunk-usage";
import { getChunk, getDocument } from "@/lib/features/documents/read-documents";
import { formatCount } from "@/lib/shared/text/format";
import { buildHref } from "@/lib/shared/text/build-href";
import { type AnswerFilter, pickAttributeFilter } from "@/lib/pipeline/views/filter";
import { UsageCount } from "../usage-count";
import { ChunkCard } from "./chunk-card";

export const metadata: Metadata = { title: "Document" };

const MAX_VISIBLE_ANSWERS = 10;

function UsageTotals({ counts, filter }: { counts: UsageCounts; filter: AnswerFilter }): ReactNode {
  return (
    <dl className="grid grid-cols-2 gap-y-3 border-t px-4 py-3 sm:grid-cols-4">
      {CHUNK_USAGE_LABELS.map(({ use, label, description: meaning }) => (
        <div key={use}>
          <dt className="caption">{label}</dt>
          <dd className="text-xl">
            <UsageCount count={counts[use]} use={use} filter={filter} />
            <span className="block text-xs text-muted">{meaning}</span>
          </dd>
        </div>
      ))}
    </dl>
  );
}

/** Lists the latest answers for the first usage with a non-zero count: blamed, used, then retrieved. */
async function LatestAnswers({ counts, filter }: { counts: UsageCounts; filter: AnswerFilter }): Promise<ReactNode> {
  const use = (["blamed", "used"] as const).find((usageName) => counts[usageName] > 0) ?? "retrieved";
  const { items } = await listAnswers({ ...filter, use }, { limit: MAX_VISIBLE_ANSWERS });
  return (
    <Panel
      title={`Latest answers that ${use === "blamed" ? "failed because of it" : `${use} it`}`}
      actions={
        <Link href={buildHref("/answers", { ...filter, use })} className="link">
          List {formatCount(counts[use], "answer")}
        </Link>
      }
    >
      <AnswerTable answers={items} filter={{ ...filter, use }} />
    </Panel>
  );
}

/** `params.id` is a document id or a chunk id. */
export default async function DocumentPage({
  params,
  searchParams,
}: SearchParamsProps & { params: Promise<{ id: string }> }): Promise<ReactNode> {
  const { id } = await params;
  const { filter } = readFilter(await searchParams);
  const { project = "default" } = await resolveProject(filter.project);
  const scope = { project, ...pickAttributeFilter(filter) };
  const document = await getDocument(scope, getDocumentKey(id));
  const chunk = id === getDocumentKey(id) ? undefined : await getChunk(scope, id);
  const backHref = buildHref("/documents", { ...scope, uploaded: document?.uploaded || undefined });
  const shellProps = { section: "/documents", project, back: backHref, title: chunk ? "Chunk" : "Document" } as const;
  if (!document || chunk === null) {
    return (
      <Shell {...shellProps}>
        <EmptyState icon={FileText} title="Document or chunk not found">
          It may have been deleted, or replaced by a later upload.
        </EmptyState>
      </Shell>
    );
  }

  const { name, source, uploaded, chunks, more } = document;
  const usage = chunk
    ? { counts: chunk, filter: { ...scope, chunk: id } }
    : { counts: document, filter: { ...scope, document: id } };
  return (
    <Shell
      {...shellProps}
      tools={
        uploaded && (
          <DeleteButton
            requiredAction="admin"
            path={buildHref(`/api/v1/documents/${document.id}`, { project })}
            confirmMessage="Delete this upload?"
            redirectHref={backHref}
          />
        )
      }
    >
      {!uploaded && (
        <search aria-label="Filters" className="flex flex-wrap gap-1.5 border-b px-4 py-2.5">
          <AttributePicker path={`/documents/${id}`} query={scope} />
        </search>
      )}
      <div className="space-y-4 p-4">
        <div className="card shadow-xs">
          <div className="px-4 py-3 wrap-anywhere">
            <h2 dir="auto" className="text-[1.0625rem] font-semibold tracking-tight">
              {name}
            </h2>
            {source !== name && (
              <p title={source ?? undefined} className="line-clamp-2 text-muted">
                {source}
              </p>
            )}
          </div>
          {!uploaded && <UsageTotals {...usage} />}
        </div>
        <Panel
          title={chunk ? "This chunk" : uploaded ? "Passages" : "Chunks"}
          hint={
            !chunk &&
            `${uploaded ? "As indexed for search" : "Most retrieved first"}${more ? `. Only ${chunks.length} are shown.` : ""}`
          }
          actions={
            chunk && (
              <Link href={buildHref(`/documents/${document.id}`, scope)} className="link">
                View the document
              </Link>
            )
          }
        >
          <ol className="divide-y">
            {(chunk ? [chunk] : chunks).map((listedChunk) => (
              <ChunkCard
                key={listedChunk.id}
                scope={scope}
                chunk={listedChunk}
                uploaded={uploaded}
                omittedValues={[name, source]}
              />
            ))}
          </ol>
        </Panel>
        {!uploaded && <LatestAnswers {...usage} />}
      </div>
    </Shell>
  );
}
