"use client";

import { Check, X } from "lucide-react";
import type { ReactNode } from "react";
import { getChunkName } from "@/components/evidence/get-chunk-name";
import { DROPPED_BY_LABELS } from "@/components/evidence/dropped-by";
import { type ClaimsProps, useReviewedClaims } from "@/components/review/use-reviewed-claims";
import { Scroller } from "@/components/ui/scroller";
import type { Chunk, DroppedChunk } from "@/lib/assembly/answer";
import { formatCount, formatScore } from "@/lib/shared/text/format";
import { useShowAll } from "@/components/evidence/show-all";

const INITIAL_ROW_COUNT = 20;
const COLUMNS = ["Chunk", "Score", "Retrieved", "Graded", "Reranked", "In the prompt", "Cited", "Used"];
const EMPTY_CELL = <span className="text-muted">–</span>;

function StepStatus({ passed, children }: { passed: boolean; children?: ReactNode }): ReactNode {
  return (
    <span className={`flex items-center gap-1 ${passed ? "" : "text-muted"}`}>
      {passed ? <Check size={13} className="text-good" /> : <X size={13} />}
      {children ?? (passed ? "Yes" : "No")}
    </span>
  );
}

function ChunkPathRow({ chunk, number, children }: { chunk: Chunk; number?: number; children: ReactNode }): ReactNode {
  return (
    <tr className="whitespace-nowrap">
      <th scope="row" className="w-2/5 max-w-0 min-w-56 font-normal">
        <p className="truncate font-medium">
          <span className="tag mr-2 min-w-5 justify-center">{number ?? "–"}</span>
          <bdi>{getChunkName(chunk)}</bdi>
        </p>
        {number === undefined && (
          <p dir="auto" className="mt-1 line-clamp-2 pl-7 text-xs whitespace-normal text-muted">
            {chunk.text.slice(0, 300).toWellFormed()}
          </p>
        )}
      </th>
      <td className="tabular-nums">{chunk.score === null ? EMPTY_CELL : formatScore(chunk.score)}</td>
      <td>{chunk.retrieved === null ? EMPTY_CELL : `#${chunk.retrieved}`}</td>
      <td className="max-w-40 truncate">{chunk.grade ?? EMPTY_CELL}</td>
      <td>{chunk.reranked === null ? EMPTY_CELL : `#${chunk.reranked}`}</td>
      {children}
    </tr>
  );
}

function DroppedChunkRow({ chunk }: { chunk: DroppedChunk }): ReactNode {
  return (
    <ChunkPathRow chunk={chunk}>
      <td colSpan={3}>
        <StepStatus passed={false}>{DROPPED_BY_LABELS[chunk.droppedBy]}</StepStatus>
      </td>
    </ChunkPathRow>
  );
}

/** `claims` is empty when none was checked. */
interface Props extends ClaimsProps {
  chunks: Chunk[];
  dropped: DroppedChunk[];
  /** The 1-based chunk numbers that the answer cites. */
  cited: number[];
}

export function PathTable({ chunks, dropped, cited, ...claimsProps }: Props): ReactNode {
  const claims = useReviewedClaims(claimsProps);
  const supportedClaims = claims.length > 0 ? claims.filter(({ verdict }) => verdict === "supported") : undefined;
  const [visibleCount, showAllButton] = useShowAll(chunks.length + dropped.length, INITIAL_ROW_COUNT);
  return (
    <Scroller label="Table of chunk paths" className="max-h-[32rem]">
      <table className="data-table">
        <thead>
          <tr className="whitespace-nowrap">
            {COLUMNS.map((name) => (
              <th key={name} scope="col">
                {name}
              </th>
            ))}
          </tr>
        </thead>
        <tbody>
          {chunks.slice(0, visibleCount).map((chunk, index) => {
            const supportedClaimCount = supportedClaims?.filter(({ evidence }) => evidence?.chunk === index).length;
            return (
              <ChunkPathRow key={index} chunk={chunk} number={index + 1}>
                <td>
                  {chunk.inPrompt === null ? (
                    <span className="text-muted">Not recorded</span>
                  ) : (
                    <StepStatus passed={chunk.inPrompt} />
                  )}
                </td>
                <td>{cited.length === 0 ? EMPTY_CELL : <StepStatus passed={cited.includes(index + 1)} />}</td>
                <td>
                  {supportedClaimCount !== undefined ? (
                    <StepStatus passed={supportedClaimCount > 0}>
                      {supportedClaimCount > 0 ? formatCount(supportedClaimCount, "claim") : "No"}
                    </StepStatus>
                  ) : (
                    EMPTY_CELL
                  )}
                </td>
              </ChunkPathRow>
            );
          })}
          {dropped.slice(0, Math.max(0, visibleCount - chunks.length)).map((chunk, index) => (
            <DroppedChunkRow key={index} chunk={chunk} />
          ))}
        </tbody>
      </table>
      {showAllButton}
    </Scroller>
  );
}
