"use client";

import { QueryClient, QueryClientProvider } from "@tanstack/react-query";
import { type ReactNode, useState } from "react";

const DEFAULT_OPTIONS = {
  // A server on localhost or a LAN is reachable while the browser reports that it is offline.
  networkMode: "always",
  // Errors are shown at once, with a control to retry.
  retry: false,
  // Pages are rendered on the server, so a response cached from an earlier page could contradict them.
  gcTime: 0,
} as const;

export function QueryProvider({ children }: { children: ReactNode }): ReactNode {
  // One client per render tree, so that server rendering shares no cache between users.
  const [client] = useState(
    () => new QueryClient({ defaultOptions: { queries: DEFAULT_OPTIONS, mutations: DEFAULT_OPTIONS } }),
  );
  return <QueryClientProvider client={client}>{children}</QueryClientProvider>;
}
