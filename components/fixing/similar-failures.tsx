import { Wrench } from "lucide-react";
import type { ReactNode } from "react";
import { buildHref } from "@/lib/shared/text/build-href";
import { Link } from "../ui/link";

/** Links to the answer's fix group. Renders nothing if `fix` is null. */
export function SimilarFailures({ fix, project }: { fix: string | null; project: string }): ReactNode {
  if (!fix) return null;
  return (
    <Link
      href={buildHref(`/fixes/${fix}`, { project })}
      title="The failures that the same change would fix. Label them all at once, or create one ticket."
      className="button"
    >
      <Wrench size={14} /> Similar failures
    </Link>
  );
}
