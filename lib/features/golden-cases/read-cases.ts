import {
  toGoldenCase,
  MAX_GOLDEN_CASES,
  ensureCaseId,
  type GoldenCase,
  type NamedCase,
} from "@/lib/ingest/files/golden-case";
import { FileErrorCollector, readItems } from "@/lib/ingest/files/read-rows";
import type { FileSource } from "@/lib/ingest/files/source";
import { truncateLine } from "@/lib/shared/text/clean-text";
import { getErrorMessage } from "@/lib/shared/text/error-message";
import { AppError } from "@/lib/shared/errors";

const serializeContent = ({ metadata: _metadata, ...value }: GoldenCase): string => JSON.stringify(value);

/** The cases of a file of rows, each with an id. A row that repeats a case, as another release's does, adds nothing. */
export async function readCases(source: FileSource): Promise<NamedCase[]> {
  const cases = new Map<string, NamedCase>();
  const seen = new Set<string>();
  const problems = new FileErrorCollector();

  function addUniqueCase(value: GoldenCase): void {
    if (seen.has(serializeContent(value))) return;
    seen.add(serializeContent(value));
    if (value.caseId && cases.has(value.caseId)) throw new Error(`duplicate caseId "${value.caseId}"`);
    const baseId = ensureCaseId(value).caseId;
    let caseId = baseId;
    for (let n = 2; cases.has(caseId); n++) caseId = `${baseId}-${n}`;
    cases.set(caseId, { ...value, caseId });
  }

  // A case keeps its other columns as metadata.
  for await (const item of readItems(source, { proposedFields: ["question", "reference"] })) {
    if ("otlp" in item || "traceData" in item)
      throw new AppError("invalid_file", `${source.name} contains traces, not cases.`);
    if ("problem" in item) problems.add(item.problem);
    else if ("row" in item) {
      try {
        addUniqueCase(toGoldenCase(item.row));
      } catch (error) {
        problems.add(`case "${truncateLine(item.row.question, 60)}": ${getErrorMessage(error)}`);
      }
    }
    if (cases.size > MAX_GOLDEN_CASES)
      throw new AppError(
        "payload_too_large",
        `${source.name} exceeds the limit of ${MAX_GOLDEN_CASES.toLocaleString("en-US")} cases.`,
      );
  }
  problems.throwIfAny(source.name);
  if (cases.size === 0) throw new AppError("invalid_file", `${source.name} contains no cases.`);
  return [...cases.values()];
}
