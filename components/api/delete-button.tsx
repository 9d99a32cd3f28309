"use client";

import { clsx } from "clsx";
import { Trash2 } from "lucide-react";
import { useRouter } from "next/navigation";
import type { ReactNode } from "react";
import type { Action } from "@/lib/shared/caller";
import { usePermission } from "../shell/permissions";
import { useRequest } from "./use-request";

interface Props {
  /** The API path of the resource to delete. */
  path: string;
  /** The permission that the API requires. Without it the button is not rendered. */
  requiredAction: Action;
  confirmMessage: string;
  /** The page to open after the deletion. */
  redirectHref: string;
  /** Styles the button as a link. */
  hasLinkStyle?: boolean;
}

export function DeleteButton({ path, requiredAction, confirmMessage, redirectHref, hasLinkStyle }: Props): ReactNode {
  const router = useRouter();
  const { send, pending, error } = useRequest();
  if (!usePermission(requiredAction)) return null;
  return (
    <span className={clsx("flex items-center gap-2", !hasLinkStyle && "ml-auto")}>
      <output className="text-xs text-bad empty:hidden">{error && `Not deleted. ${error}`}</output>
      <button
        className={hasLinkStyle ? "flex items-center gap-1 hover:text-bad" : "button"}
        disabled={pending}
        onClick={() => confirm(confirmMessage) && send("DELETE", path, undefined, () => router.replace(redirectHref))}
      >
        <Trash2 size={14} /> Delete
      </button>
    </span>
  );
}
