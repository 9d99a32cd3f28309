import { selectAnswer } from "@/db/answers";
import type { Db } from "@/db/db";
import type { selectAnswerSummaries } from "@/db/list-answers";
import { convertUnsetToNull } from "@/lib/pipeline/views/filter";
import { loadAnswerView } from "../load-answer-view";
import { buildExportRow, EXPORT_FORMATS, type ExportFormat } from "./export-row";

/** Returns the exported text of the answers in `summaries`, which must come from an authorized query. */
export async function formatExportBatch(
  db: Db,
  summaries: Awaited<ReturnType<typeof selectAnswerSummaries>>,
  format: ExportFormat,
): Promise<string> {
  const rows: object[] = [];
  for (const summary of summaries) {
    const row = await selectAnswer(db, summary.id);
    const view = row?.project === summary.project && (await loadAnswerView(db, row));
    if (view) rows.push(buildExportRow(view, { ...summary, rating: convertUnsetToNull(summary.rating) }));
  }
  return EXPORT_FORMATS[format].write(rows);
}
