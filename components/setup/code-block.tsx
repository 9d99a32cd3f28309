import type { ReactNode } from "react";
import { CopyButton } from "../ui/copy-button";
import { Scroller } from "../ui/scroller";

export function CodeBlock({ code, label }: { code: string; label: string }): ReactNode {
  return (
    <div className="flex items-start rounded-md border bg-canvas">
      <Scroller label={`Code: ${label}`} className="min-w-0 flex-1">
        <pre className="py-2 pl-3 text-left text-xs leading-5 text-ink">{code}</pre>
      </Scroller>
      <span className="p-1.5">
        <CopyButton text={code} label={`Copy: ${label}`} />
      </span>
    </div>
  );
}
