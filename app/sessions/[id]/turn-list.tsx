"use client";

import { keepPreviousData, useQuery } from "@tanstack/react-query";
import type { ReactNode } from "react";
import { callApi } from "@/components/api/call-api";
import { Notice } from "@/components/ui/notice";
import type { SessionPage, SessionTurn } from "@/lib/features/answers/session-response";
import { formatTurnLabel } from "./format-turn-label";
import { TurnCard } from "./turn-card";

interface Props {
  /** The ids of all turns in the page, oldest first. */
  turnIds: string[];
  offset: SessionPage["offset"];
  /** The turns that the server has loaded. The browser fetches the others from `apiPath`. */
  initialTurns: SessionTurn[];
  apiPath: string;
  /** The revision of the data that the page was rendered from. */
  revision: string;
  environment?: string;
}

export function TurnList({ turnIds, offset, initialTurns, apiPath, revision, environment }: Props): ReactNode {
  const { data, error, refetch } = useQuery({
    queryKey: [apiPath, revision],
    queryFn: ({ signal }) => callApi<SessionPage>("GET", apiPath, undefined, signal),
    enabled: initialTurns.length < turnIds.length,
    placeholderData: keepPreviousData,
  });
  const turnsById = new Map([...(data?.items ?? []), ...initialTurns].map((turn) => [turn.id, turn]));
  return (
    <>
      {error && (
        <Notice>
          Some turns could not be loaded. {error.message}{" "}
          <button className="link" onClick={() => void refetch()}>
            Try again
          </button>
        </Notice>
      )}
      <ol aria-label="Conversation" className="space-y-3">
        {turnIds.map((id, index) => {
          const [turn, label] = [turnsById.get(id), formatTurnLabel(offset, index)];
          return (
            <li key={id} id={id} aria-busy={!turn} className="card overflow-clip outline-accent target:outline-2">
              {turn ? (
                <TurnCard turn={turn} label={label} environment={environment} />
              ) : (
                <p className="caption h-40 px-4 py-2.5">{label}</p>
              )}
            </li>
          );
        })}
      </ol>
    </>
  );
}
