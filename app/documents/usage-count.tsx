import { clsx } from "clsx";
import type { ReactNode } from "react";
import type { ChunkUsageName } from "@/components/fixing/chunk-usage";
import { Link } from "@/components/ui/link";
import { formatNumber } from "@/lib/shared/text/format";
import { buildHref } from "@/lib/shared/text/build-href";
import type { AnswerFilter } from "@/lib/pipeline/views/filter";

/** A usage count that links to the list of the counted answers. */
export function UsageCount({
  count,
  use,
  filter,
  children,
}: {
  count: number;
  use: ChunkUsageName;
  filter: AnswerFilter;
  children?: ReactNode;
}): ReactNode {
  return count === 0 ? (
    <span className="text-muted tabular-nums">0{children}</span>
  ) : (
    <Link
      href={buildHref("/answers", { ...filter, use })}
      className={clsx(
        "-m-1 p-1 font-medium tabular-nums hover:underline",
        use === "blamed" ? "text-bad" : "hover:text-accent",
      )}
    >
      {formatNumber(count)}
      {children}
    </Link>
  );
}
