import type { LucideIcon } from "lucide-react";
import type { ReactNode } from "react";

interface Props {
  icon: LucideIcon;
  title: string;
  /** For a page that has no other heading. */
  heading?: "h1" | "h2";
  actions?: ReactNode;
  children?: ReactNode;
}

export function EmptyState({ icon: Icon, title, heading: Heading = "h2", actions, children }: Props): ReactNode {
  return (
    <div className="mx-auto flex max-w-md flex-col items-center px-6 py-20 text-center text-pretty">
      <span className="card mb-4 grid size-11 place-items-center text-muted shadow-xs">
        <Icon size={20} />
      </span>
      <Heading className="text-base font-semibold wrap-anywhere">{title}</Heading>
      {children && <div className="mt-1 text-muted wrap-anywhere">{children}</div>}
      {actions && <div className="mt-5 flex flex-wrap justify-center gap-2">{actions}</div>}
    </div>
  );
}
