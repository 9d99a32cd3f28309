"use client";

import { useRouter } from "next/navigation";
import type { ReactNode } from "react";
import { useRequest } from "@/components/api/use-request";

export function AskJudge({ answerId, isRetry }: { answerId: string; isRetry: boolean }): ReactNode {
  const router = useRouter();
  const { send, pending, error } = useRequest();
  return (
    <>
      <output className="text-bad empty:hidden">{error}</output>
      <button
        type="button"
        className="button"
        disabled={pending}
        onClick={() => send("POST", `/api/v1/answers/${answerId}/judgement`, {}, () => router.refresh())}
      >
        {isRetry ? "Run again" : "Run the judge"}
      </button>
    </>
  );
}
