"use client";

import { FlaskConical } from "lucide-react";
import { useRouter } from "next/navigation";
import type { ReactNode } from "react";
import { useRequest } from "../api/use-request";

export function DemoNote({ canDelete }: { canDelete: boolean }): ReactNode {
  const router = useRouter();
  const { send, pending, error } = useRequest();
  const redirectToInbox = (): void => {
    router.replace("/inbox");
    router.refresh();
  };
  return (
    <div className="card flex flex-wrap items-center justify-between gap-2 px-3 py-1.5 text-xs lg:py-3">
      <p className="flex items-center gap-1.5 font-semibold">
        <FlaskConical size={14} className="text-accent" /> Synthetic demo data
      </p>
      <p className="text-muted max-lg:hidden">
        The users, documents and releases are synthetic. Their diagnoses are real.
      </p>
      {canDelete && (
        <button
          className="button text-xs lg:w-full"
          disabled={pending}
          onClick={() => send("DELETE", "/api/v1/demo", undefined, redirectToInbox)}
        >
          {pending ? "Deleting…" : "Delete the demo"}
        </button>
      )}
      {error && (
        <p role="alert" className="w-full text-bad">
          Not deleted. {error}
        </p>
      )}
    </div>
  );
}
