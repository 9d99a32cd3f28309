import type { ReactNode } from "react";

export const LOGO_URL = "/logo.svg";

export function Logo({ size }: { size: number }): ReactNode {
  // oxlint-disable-next-line nextjs/no-img-element -- Next's would add a script to every page, and resize nothing.
  return <img src={LOGO_URL} alt="" width={size} height={size} />;
}
