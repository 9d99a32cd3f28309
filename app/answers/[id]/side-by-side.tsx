import type { ReactNode } from "react";
import { getChunkName } from "@/components/evidence/get-chunk-name";
import { Panel } from "@/components/ui/panel";
import { Scroller } from "@/components/ui/scroller";
import type { Passage } from "@/lib/assembly/answer";
import { formatDateParts, getEdition } from "@/lib/diagnosis/edition";
import { markDifferences, type DiffSegment } from "@/lib/diagnosis/mark-differences";
import type { AnswerView } from "@/lib/pipeline/views/views";
import { getFindingCause } from "@/lib/diagnosis/diagnosis";

const COMPARISON_HEADINGS: Record<string, string> = {
  "mismatch.older_edition": "Newer version",
  "mismatch.conflicting_chunks": "Conflicting chunk",
  conflicting_chunks: "Conflicting chunk",
};

function PassageColumn({
  heading,
  passage,
  pieces,
  used,
}: {
  heading: string;
  passage: Passage;
  pieces: DiffSegment[];
  used?: true;
}): ReactNode {
  const { date, version } = getEdition(passage);
  const labels = [getChunkName(passage), version && `version ${version.join(".")}`, date && formatDateParts(date)];
  const highlightClassName = used ? "bg-bad-soft decoration-bad" : "bg-good-soft decoration-good";
  return (
    <Scroller label={heading} className="max-h-72 min-w-0 px-4 py-3">
      <h3 className="flex flex-wrap items-baseline gap-x-2 font-medium">
        <span className="shrink-0">{heading}</span>
        <span className="truncate text-xs font-normal text-muted">{labels.filter(Boolean).join(" · ")}</span>
      </h3>
      <p dir="auto" className="verbatim mt-1">
        {pieces.map(({ text, differs }, index) =>
          differs ? (
            <mark
              key={index}
              className={`rounded-xs box-decoration-clone py-0.5 font-medium text-ink underline underline-offset-3 ${highlightClassName}`}
            >
              {text}
            </mark>
          ) : (
            text
          ),
        )}
      </p>
    </Scroller>
  );
}

/** Shows the faulty chunk that the answer used next to the chunk that it should have used. */
export function SideBySide({ answer: { chunks, dropped, diagnosis } }: { answer: AnswerView }): ReactNode {
  const finding = diagnosis?.findings.find(
    ({ kind, pointer }) => (getFindingCause({ kind }) === "mismatch" && pointer.needed) || pointer.rival !== undefined,
  );
  const { chunk = -1, needed, rival: conflictingChunkIndex = -1 } = finding?.pointer ?? {};
  const allChunks = [...chunks, ...dropped];
  const usedChunk = chunks[chunk];
  const comparedChunk =
    allChunks[conflictingChunkIndex] ??
    allChunks.find(({ text }) => text === needed?.text) ??
    (needed && { score: null, metadata: {}, ...needed });
  if (!finding || !usedChunk || !comparedChunk) return null;
  const [left, right] = markDifferences(usedChunk.text, comparedChunk.text);
  return (
    <Panel id="difference" title="Chunk diff" hint="Text that differs between the two chunks is highlighted">
      <div className="grid max-md:divide-y md:grid-cols-2 md:divide-x">
        <PassageColumn heading="Used by the answer" passage={usedChunk} pieces={left} used />
        <PassageColumn
          heading={COMPARISON_HEADINGS[finding.kind] ?? "Expected passage"}
          passage={comparedChunk}
          pieces={right}
        />
      </div>
    </Panel>
  );
}
