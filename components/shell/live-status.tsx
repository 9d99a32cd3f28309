"use client";

import { clsx } from "clsx";
import { type ReactNode, useEffect } from "react";
import { AppError } from "@/lib/shared/errors";
import { getPageRevision } from "./revision";
import { useLiveRefresh } from "./use-live-refresh";

/** Polls the server and refreshes the page when the server's revision differs from `revision`. */
export function LiveStatus({ revision, pendingCount }: { revision: string; pendingCount: number }): ReactNode {
  const error = useLiveRefresh({
    path: "/api/v1/status",
    intervalMs: 1000,
    renderedRevision: revision,
    getRevision: getPageRevision,
  });
  const isOnline = error === null;

  // Signals to browser automation that the page is hydrated.
  useEffect(() => void document.documentElement.toggleAttribute("data-interactive", true), []);

  // The session has expired, so a reload redirects to the sign-in page.
  useEffect(() => {
    if (error instanceof AppError && error.code === "unauthenticated") location.reload();
  }, [error]);

  const onlineLabel =
    pendingCount > 0 ? `Checking ${pendingCount.toLocaleString("en-US", { notation: "compact" })}` : "Live";
  return (
    <span
      title={
        isOnline
          ? pendingCount > 0
            ? "Answers of all projects that are still being diagnosed. Their causes can change."
            : "New answers appear automatically."
          : "The server is not responding. This page may be out of date."
      }
      className={clsx("flex items-center gap-1.5 text-xs whitespace-nowrap", isOnline ? "text-muted" : "text-bad")}
    >
      <span className={clsx("size-1.5 rounded-full", isOnline ? "bg-good" : "bg-bad")} />
      {isOnline ? onlineLabel : "Offline"}
    </span>
  );
}
