import { useQuery } from "@tanstack/react-query";
import { type ReactNode, useEffect } from "react";
import { callApi } from "../api/call-api";
import { MarkChunk } from "../fixing/mark-chunk";
import { Link } from "../ui/link";
import type { Chunk } from "@/lib/assembly/answer";
import type { ChunkStatus } from "@/lib/features/documents/read-documents";
import { formatCount } from "@/lib/shared/text/format";
import { buildHref } from "@/lib/shared/text/build-href";

type ChunkUsageList = (ChunkStatus | null)[];

/**
 * Fetches chunk usage after the answer has rendered, so that it delays neither page load nor key presses. Refetches
 * when `chunks` changes.
 */
export function useChunkUses(answerId: string, chunks: Chunk[]): { uses: ChunkUsageList; reload: () => void } {
  const path = `/api/v1/answers/${answerId}/chunks`;
  // Errors are not shown here: the shell reports an unreachable server.
  const { data, refetch } = useQuery({
    queryKey: [path],
    queryFn: ({ signal }) => callApi<{ items: ChunkUsageList }>("GET", path, undefined, signal),
  });
  // On mount this joins the initial request.
  useEffect(() => void refetch(), [chunks, refetch]);
  return { uses: data ? data.items : [], reload: () => void refetch() };
}

interface Props {
  project: string;
  uses: ChunkUsageList[number] | undefined;
  isBlind: boolean;
  onMarked: () => void;
}

/** The footer of a chunk: its usage counts, a link to its page, and its mark. Its height is reserved while it loads. */
export function ChunkUses({ project, uses, isBlind, onMarked }: Props): ReactNode {
  return (
    <div className="mt-0.5 flex min-h-6 flex-wrap items-center gap-x-4 text-xs text-muted">
      {uses && (
        <>
          {!isBlind && uses.used > 0 && (
            <Link href={buildHref("/answers", { project, chunk: uses.id, use: "used" })} className="link">
              Used by {formatCount(uses.used, "answer")}
            </Link>
          )}
          <Link href={buildHref(`/documents/${uses.id}`, { project })} className="link mr-auto">
            Retrieved {formatCount(uses.retrieved, "time")}
          </Link>
          <MarkChunk project={project} id={uses.id} mark={uses.mark} onSaved={onMarked} />
        </>
      )}
    </div>
  );
}
