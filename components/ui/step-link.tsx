import type { ReactNode } from "react";
import { Link } from "./link";

/** A previous or next link. It is a disabled button if `href` is null. */
export function StepLink({ href, ...props }: { href: string | null; title?: string; children: ReactNode }): ReactNode {
  return href === null ? (
    <button disabled className="button" {...props} />
  ) : (
    <Link href={href} className="button" {...props} />
  );
}
