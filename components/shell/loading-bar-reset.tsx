"use client";

import { usePathname, useSearchParams } from "next/navigation";
import { type ReactNode, useEffect } from "react";

/**
 * Hides the loading bar after a navigation. Pages use the bar instead of Suspense fallbacks, which React shows for at
 * least 300 ms.
 */
export function LoadingBarReset(): ReactNode {
  const [path, query] = [usePathname(), useSearchParams()];
  useEffect(() => document.documentElement.removeAttribute("data-loading"), [path, query]);
  return null;
}
