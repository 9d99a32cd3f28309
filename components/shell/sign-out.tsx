"use client";

import { LogOut } from "lucide-react";
import type { ReactNode } from "react";
import { useRequest } from "../api/use-request";

export function SignOut({ email }: { email: string }): ReactNode {
  const { send, pending, error } = useRequest();
  return (
    <button
      title="Sign out"
      disabled={pending}
      className="flex h-7 items-center gap-2.5 rounded-md px-2 text-xs text-muted hover:bg-subtle hover:text-ink"
      onClick={() => send("POST", "/api/v1/auth/sign-out", undefined, () => location.assign("/sign-in"))}
    >
      <LogOut size={14} /> <span className="truncate">{error ?? `Sign out ${email}`}</span>
    </button>
  );
}
