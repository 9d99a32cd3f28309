import type { Attributes } from "@/lib/ingest/otlp/span";
import type { TraceExportFormat } from "./exported-span";
import { langfuseExport } from "./langfuse";
import { langsmithExport } from "./langsmith";
import { phoenixExport } from "./phoenix";

const FORMATS = [phoenixExport, langsmithExport, langfuseExport];

export function findTraceExportFormat(record: Attributes): TraceExportFormat | undefined {
  // No exporter writes a `question` key, so such a record is a row whatever else it has.
  if ("question" in record) return undefined;
  return FORMATS.find((format) => format.matches(record));
}
