"use client";

import { RotateCw, TriangleAlert } from "lucide-react";
import type { ReactNode } from "react";
import { EmptyState } from "@/components/ui/empty-state";

export default function PageError({ error, retry }: { error: { digest?: string }; retry: () => void }): ReactNode {
  return (
    <main className="grid min-h-dvh place-items-center">
      <EmptyState
        icon={TriangleAlert}
        heading="h1"
        title="This page could not be loaded"
        actions={
          <button className="button button-primary" onClick={retry}>
            <RotateCw size={14} /> Try again
          </button>
        }
      >
        The server failed or could not be reached.
        {error.digest && ` Search the server log for the digest ${error.digest}.`}
      </EmptyState>
    </main>
  );
}
