import { Target } from "lucide-react";
import type { ReactNode } from "react";
import { getFindingCause } from "@/lib/diagnosis/diagnosis";
import type { AnswerView } from "@/lib/pipeline/views/views";
import { TruncatedText } from "../ui/truncated-text";
import { Scroller } from "../ui/scroller";
import { ChunkList } from "./chunk-list";
import { listFaultyChunkIndexes } from "./faulty-chunks";

const NO_CHUNKS_MESSAGES = {
  recorded: "Retrieval returned no chunks.",
  skipped: "The pipeline skipped retrieval.",
  unrecorded: "The trace does not record what was retrieved.",
};
const MAX_TEXT_LENGTH = 4000;

export function ChunksPane({
  answer,
  answerHref,
  children,
}: {
  answer: AnswerView;
  answerHref: string | null;
  children: ReactNode;
}): ReactNode {
  const { chunks, dropped, toolResults, diagnosis } = answer;
  const findings = diagnosis?.findings ?? [];
  const faultyIndexes = listFaultyChunkIndexes(findings);
  const neededPassageFinding = findings.find(({ pointer }) => pointer.needed);
  const neededPassage = neededPassageFinding?.pointer.needed;
  const unreadableGap = answer.gaps.find(({ kind }) => kind === "documents_unreadable");
  const jsonHref = `/api/v1/answers/${answer.id}`;

  return (
    <section id="chunks" aria-label="Chunks" className="card flex min-w-0 flex-col overflow-hidden lg:flex-1">
      <div className="flex items-baseline gap-2 border-b px-4 py-2">
        <h2 className="caption">Chunks</h2>
        <span className="text-xs text-muted">
          {chunks.length === 0 && dropped.length > 0 ? "None in the prompt" : chunks.length}
        </span>
        {dropped.length > 0 && (
          <a
            href={answerHref === null ? undefined : `${answerHref}#paths`}
            className={`ml-auto text-xs ${answerHref === null ? "text-warn" : "link"}`}
          >
            {dropped.length} {chunks.length > 0 && "more"} dropped
          </a>
        )}
      </div>
      {neededPassage && (
        <Scroller label="Expected passage" className="max-h-40 shrink-0 border-b bg-good-soft/60 px-4 py-2.5">
          <h3 className="flex items-center gap-1.5 font-medium">
            <Target size={14} className="text-good" />
            <span className="shrink-0">
              {neededPassageFinding.kind === "mismatch.older_edition" ? "Newer passage" : "Expected passage"}
            </span>
            <span className="truncate text-xs font-normal text-muted">{neededPassage.id}</span>
            {getFindingCause(neededPassageFinding) === "mismatch" &&
              neededPassageFinding.pointer.chunk !== undefined && (
                <a href={`${answerHref}#difference`} className="link ml-auto shrink-0 text-xs font-normal">
                  View the diff
                </a>
              )}
          </h3>
          <p dir="auto" className="verbatim mt-1">
            <TruncatedText text={neededPassage.text} limit={MAX_TEXT_LENGTH} jsonHref={jsonHref} />
          </p>
        </Scroller>
      )}
      <ChunkList
        answerId={answer.id}
        project={answer.project}
        chunks={chunks}
        dropped={dropped}
        faultyIndexes={faultyIndexes}
        isBlind={answerHref === null}
      >
        {children}
        {chunks.length + dropped.length === 0 && !unreadableGap && (
          <p className="px-4 py-10 text-center text-muted">{NO_CHUNKS_MESSAGES[answer.retrieval]}</p>
        )}
        {toolResults.map(({ name, text }, index) => (
          <div key={index} className="border-t px-4 py-3">
            <h3 className="truncate font-medium">
              <span className="tag mr-2">Tool result</span>
              {name}
            </h3>
            <p dir="auto" className="verbatim mt-1.5 text-ink/80">
              <TruncatedText text={text} limit={MAX_TEXT_LENGTH} jsonHref={jsonHref} />
            </p>
          </div>
        ))}
      </ChunkList>
    </section>
  );
}
