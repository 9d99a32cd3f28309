import { useQuery } from "@tanstack/react-query";
import { useRouter } from "next/navigation";
import { useEffect, useTransition } from "react";
import { callApi } from "../api/call-api";

const TIMEOUT_MS = 10_000;

interface Options<Body> {
  path: string;
  intervalMs: number;
  /** The revision of the data that the page was rendered from. */
  renderedRevision: string;
  getRevision: (body: Body) => string;
}

/** Polls `path` while the tab is visible, and refreshes the page when the revision changes. Returns the last poll's error. */
export function useLiveRefresh<Body>({ path, intervalMs, renderedRevision, getRevision }: Options<Body>): Error | null {
  const router = useRouter();
  const [isRefreshing, startRefresh] = useTransition();
  const { data, dataUpdatedAt, error } = useQuery({
    // The key includes `renderedRevision`, so that a response older than the page is never compared with it.
    queryKey: [path, renderedRevision],
    queryFn: async () => getRevision(await callApi<Body>("GET", path, undefined, AbortSignal.timeout(TIMEOUT_MS))),
    initialData: renderedRevision,
    staleTime: intervalMs,
    refetchInterval: !isRefreshing && intervalMs,
  });
  const isOutdated = data !== renderedRevision;
  useEffect(() => {
    if (isOutdated) startRefresh(() => router.refresh());
  }, [isOutdated, dataUpdatedAt, router]);
  return error;
}
