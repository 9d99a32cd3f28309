"use client";

import { useRouter } from "next/navigation";
import type { ReactNode } from "react";
import { useRequest } from "@/components/api/use-request";
import { buildHref } from "@/lib/shared/text/build-href";

export function TurnOffJudge({ project }: { project: string }): ReactNode {
  const router = useRouter();
  const { send, pending, error } = useRequest();
  const path = buildHref("/api/v1/settings/judge", { project });
  return (
    <>
      <output className="text-bad empty:hidden">{error}</output>
      <button
        type="button"
        className="button shrink-0"
        disabled={pending}
        onClick={() => send("PUT", path, { enabled: false }, () => router.refresh())}
      >
        Turn off
      </button>
    </>
  );
}
