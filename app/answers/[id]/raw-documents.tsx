import type { ReactNode } from "react";
import type { AnswerView } from "@/lib/pipeline/views/views";
import { AttributeList } from "./attribute-list";
import { loadSpans } from "./load-answer";

/** Shows the retriever span's raw attributes if its documents could not be parsed. */
export async function RawDocuments({ answer: { id, gaps } }: { answer: AnswerView }): Promise<ReactNode> {
  const spanId = gaps.find(({ kind }) => kind === "documents_unreadable")?.spanId;
  if (!spanId) return null;
  const span = (await loadSpans(id)).find((candidate) => candidate.spanId === spanId);
  return (
    <div className="px-4 py-3">
      <h3 className="mb-2 font-medium">Raw retriever output</h3>
      <AttributeList attributes={span?.attributes ?? {}} jsonHref={`/answers/${id}/spans/${spanId}`} />
    </div>
  );
}
