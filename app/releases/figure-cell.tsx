import type { ReactNode } from "react";
import { Link } from "@/components/ui/link";

/** A figure with a `note` under it. It is muted if it has no `href`. */
export function FigureCell({ text, note, href }: { text: string; note?: string; href?: string }): ReactNode {
  const content = (
    <>
      {text}
      {note && <span className="block text-xs font-normal text-muted">{note}</span>}
    </>
  );
  return href ? (
    <Link href={href} className="block font-medium hover:text-accent">
      {content}
    </Link>
  ) : (
    <span className="text-muted">{content}</span>
  );
}
