import type { ReactNode } from "react";
import { Markdown } from "@/components/markdown/markdown";
import { TruncatedText } from "@/components/ui/truncated-text";
import { MarkChunk } from "@/components/fixing/mark-chunk";
import { CHUNK_USAGE_LABELS } from "@/components/fixing/chunk-usage";
import { Link } from "@/components/ui/link";
import type { DocumentScope } from "@/lib/features/documents/read-documents";
import type { ChunkView } from "@/lib/features/documents/responses";
import { formatDay } from "@/lib/shared/text/format";
import { buildHref } from "@/lib/shared/text/build-href";
import { UsageCount } from "../usage-count";

const MAX_TEXT_LENGTH = 4000;

interface Props {
  scope: DocumentScope;
  chunk: ChunkView;
  uploaded: boolean;
  /** Metadata values that the page already shows. */
  omittedValues: unknown[];
}

export function ChunkCard({ scope, chunk, uploaded, omittedValues }: Props): ReactNode {
  const { project } = scope;
  const { id, chunkId, text, metadata, since, mark } = chunk;
  const labels = Object.entries(metadata).flatMap(([key, value]) =>
    omittedValues.includes(value) ? [] : `${key}: ${JSON.stringify(value).replace(/^"|"$/g, "")}`,
  );
  return (
    <li className="space-y-1.5 px-4 py-3">
      <div className="flex flex-wrap items-center gap-x-3">
        <h3 className="min-w-0 truncate font-medium">
          <Link href={buildHref(`/documents/${id}`, scope)} className="hover:text-accent">
            {chunkId}
          </Link>
        </h3>
        <p className="mr-auto min-w-0 truncate text-xs text-muted">
          {[`${uploaded ? "Unchanged since" : "First retrieved"} ${formatDay(since)}`, ...labels].join(" · ")}
        </p>
        {!uploaded && <MarkChunk project={project} id={id} mark={mark} />}
      </div>
      <div className="max-w-5xl">
        {text.length > MAX_TEXT_LENGTH ? (
          <p dir="auto" className="verbatim">
            <TruncatedText
              text={text}
              limit={MAX_TEXT_LENGTH}
              jsonHref={buildHref(`/api/v1/chunks/${id}`, { project })}
            />
          </p>
        ) : (
          <Markdown text={text || "Traces record only this chunk’s id."} />
        )}
      </div>
      {mark?.note && (
        <p>
          <span className="text-muted">Reviewer’s note:</span> <bdi className="verbatim">{mark.note}</bdi>
        </p>
      )}
      {!uploaded && (
        <p className="flex flex-wrap gap-x-5 gap-y-1 text-xs">
          {CHUNK_USAGE_LABELS.map(({ use }) => (
            <UsageCount key={use} count={chunk[use]} use={use} filter={{ ...scope, chunk: id }}>
              {` ${use}`}
            </UsageCount>
          ))}
        </p>
      )}
    </li>
  );
}
