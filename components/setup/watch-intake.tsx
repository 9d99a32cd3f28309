"use client";

import type { ReactNode } from "react";
import type { RecentIntake } from "@/lib/ingest/receiver/intake-log";
import { buildHref } from "@/lib/shared/text/build-href";
import { useLiveRefresh } from "../shell/use-live-refresh";

const getRevision = ({ accepted, rejected }: RecentIntake): string => `${accepted?.time} ${rejected[0]?.time}`;

/**
 * Refreshes the page when intake receives a request. A rejected request stores nothing, so the shell's polling does not
 * detect it.
 */
export function WatchIntake({
  project,
  renderedIntake,
}: {
  project: string | undefined;
  renderedIntake: RecentIntake;
}): ReactNode {
  useLiveRefresh({
    path: buildHref("/api/v1/intake", { project }),
    intervalMs: 2000,
    renderedRevision: getRevision(renderedIntake),
    getRevision,
  });
  return null;
}
