"use client";

import { createContext, type ReactNode, use } from "react";
import type { Action } from "@/lib/shared/caller";

const PermissionsContext = createContext<Action[]>([]);

/**
 * Provides the caller's permitted `actions` in the page's project. It controls only what is rendered: each service
 * function authorizes its own call.
 */
export function PermissionsProvider({ actions, children }: { actions: Action[]; children: ReactNode }): ReactNode {
  return <PermissionsContext value={actions}>{children}</PermissionsContext>;
}

export function usePermission(action: Action): boolean {
  return use(PermissionsContext).includes(action);
}

interface Props {
  action: Action;
  fallback?: ReactNode;
  children?: ReactNode;
}

/** Renders `children` if the caller has the permission for `action`, otherwise `fallback`. */
export function IfPermitted({ action, fallback, children }: Props): ReactNode {
  return usePermission(action) ? children : fallback;
}
