import { clsx } from "clsx";
import { Gavel } from "lucide-react";
import type { ReactNode } from "react";
import { shouldOfferJudge } from "@/lib/features/judge/set-up-judge";
import { buildHref } from "@/lib/shared/text/build-href";
import { Link } from "../ui/link";
import { IfPermitted } from "../shell/permissions";

export async function LlmOffer({ project, className }: { project: string; className?: string }): Promise<ReactNode> {
  if (!(await shouldOfferJudge(project))) return null;
  return (
    <IfPermitted action="admin">
      <p className={clsx("flex shrink-0 gap-2 rounded-md bg-accent-soft px-3 py-1.5", className)}>
        <Gavel size={14} className="mt-0.75 shrink-0 text-accent" />
        <span>
          This cause is uncertain. Your own LLM can diagnose answers like this one.{" "}
          <Link href={buildHref("/settings", { project, tab: "diagnosis" })} className="link underline">
            Connect your LLM
          </Link>
        </span>
      </p>
    </IfPermitted>
  );
}
