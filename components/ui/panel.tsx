import type { ReactNode } from "react";

interface Props {
  id?: string;
  title: string;
  hint?: ReactNode;
  /** Links at the far end of the heading. */
  actions?: ReactNode;
  children?: ReactNode;
}

export function Panel({ id, title, hint, actions, children }: Props): ReactNode {
  return (
    <section id={id} aria-label={title} className="card min-w-0 overflow-clip">
      <div className="flex flex-wrap items-baseline gap-x-3 gap-y-0.5 px-4 py-2.5">
        <h2 className="font-semibold wrap-anywhere">{title}</h2>
        <p className="mr-auto text-xs text-muted wrap-anywhere">{hint}</p>
        {actions && <div className="flex gap-4">{actions}</div>}
      </div>
      {children && <div className="border-t">{children}</div>}
    </section>
  );
}
