import { ChevronLeft, ChevronRight } from "lucide-react";
import type { ReactNode } from "react";
import { formatCount } from "@/lib/shared/text/format";
import { StepLink } from "./step-link";

export const PAGE_SIZE = 50;

/** Parses the `offset` query parameter. An absent or invalid value is 0. */
export function parseOffset(value: string | undefined): number {
  return /^\d{1,9}$/.test(value ?? "") ? Number(value) : 0;
}

interface Props {
  total: number;
  noun: string;
  offset: number;
  size?: number;
  buildPageHref: (offset: number) => string;
}

/** The pagination footer of an offset-based list. */
export function Pager({ total, noun, offset, size: pageSize = PAGE_SIZE, buildPageHref }: Props): ReactNode {
  return (
    <nav aria-label="Pages" className="sticky bottom-0 flex h-11 items-center gap-1.5 border-t bg-page px-4">
      <output className="mr-auto text-muted">{formatCount(total, noun)}</output>
      {(total > pageSize || offset > 0) && (
        <>
          <StepLink href={offset > 0 ? buildPageHref(Math.max(0, offset - pageSize)) : null}>
            <ChevronLeft size={14} /> Previous
          </StepLink>
          <StepLink href={offset + pageSize < total ? buildPageHref(offset + pageSize) : null}>
            Next <ChevronRight size={14} />
          </StepLink>
        </>
      )}
    </nav>
  );
}
