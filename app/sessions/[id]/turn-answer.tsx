import type { ReactNode } from "react";
import { MarkedText } from "@/components/evidence/marked-text";
import { useMarkdown } from "@/components/markdown/use-markdown";
import type { SessionTurn } from "@/lib/features/answers/session-response";

export function TurnAnswer({ text, claims }: { text: string; claims: SessionTurn["claims"] }): ReactNode {
  const { blocks, sourceButton } = useMarkdown(text, claims);
  return (
    <div className="flex flex-col items-start gap-1 *:first:w-full">
      <MarkedText text={text} blocks={blocks} claims={claims} />
      {sourceButton}
    </div>
  );
}
