import { isRecord } from "@/lib/assembly/conventions/values";
import { isCommentColumn, type ColumnMapping } from "@/lib/ingest/files/columns";
import { DERIVED_COLUMNS, isExportedRecord } from "@/lib/ingest/files/export-format";
import { isProse, proposeField } from "@/lib/ingest/files/propose-field";
import type { ImportRow } from "@/lib/ingest/files/row";
import type { Attributes, AttributeValue } from "@/lib/ingest/otlp/span";
import { truncateLine } from "@/lib/shared/text/clean-text";
import { toPrintableLine } from "@/lib/shared/text/printable";

const MAX_COLUMNS = 500;
/** Large enough for a survey question, because an override must have the whole name. */
const MAX_NAME_LENGTH = 1000;
/** Columns that have sentences in a retrieval-only run or a golden set too. */
const REMARKS_NAME = /note|comment|remark|description|reason|explanation|rationale|error|title|review|metadata/i;

export interface ProfiledColumn {
  name: string;
  /** Null for metadata. */
  field: string | null;
  /** Set if `field` is a proposal, not a documented name or an override. */
  proposed?: true;
  /** The start of the first non-empty value. */
  example: string;
}

/** Whether the column `key` was moved from the row's metadata to its vote's comment. */
function isVoteComment(key: string, { feedback, metadata }: ImportRow): boolean {
  return feedback.length > 0 && !(key in metadata) && isCommentColumn(key) && !isExportedRecord(metadata);
}

const formatExample = (value: AttributeValue | undefined): string =>
  truncateLine(typeof value === "string" ? value : value === null ? "" : JSON.stringify(value), 120);

const quoteNames = (names: string[]): string => names.map((name) => `"${toPrintableLine(name, 60)}"`).join(", ");

/** Accumulates how each column of a file is read. */
export class ColumnProfiler {
  readonly #columns = new Map<string, ProfiledColumn>();
  readonly #proseCounts = new Map<string, number>();
  /** Columns that are unread by design, and so not worth a note. `eval --target` writes the last three. */
  readonly #expectedUnread = new Set(["metadata", "traceId", "durationMs", "error"]);
  #rowCount = 0;
  #hasAnswer = false;

  /** `row` is undefined for a record that could not be parsed. */
  addRecord(record: Attributes, { fields, proposed }: ColumnMapping, row?: ImportRow): void {
    if (row) this.#rowCount++;
    if (row?.answer) this.#hasAnswer = true;
    if (isExportedRecord(record))
      for (const key of [...DERIVED_COLUMNS, "answerId", "traceEvidence"]) this.#expectedUnread.add(key);
    for (const key in record) {
      // A column that was metadata in earlier rows may map to a field in this row.
      const known = this.#columns.get(key);
      if (known ? known.field && known.example : this.#columns.size === MAX_COLUMNS) continue;
      const value = record[key];
      if (key === "review" && value === null) continue;
      let field: string | null = fields.get(key) ?? (row && isVoteComment(key, row) ? "feedback comment" : null);
      if (field === "review" && !isRecord(value)) field = null;
      const example = known?.example || formatExample(value);
      const name = known?.name ?? truncateLine(key, MAX_NAME_LENGTH);
      this.#columns.set(key, { name, field, ...(proposed?.has(key) && { proposed: true }), example });
      if (!this.#hasAnswer && typeof value === "string" && isProse(value))
        this.#proseCounts.set(key, (this.#proseCounts.get(key) ?? 0) + 1);
    }
  }

  listColumns(): ProfiledColumn[] {
    return [...this.#columns.values()];
  }

  /** Sentences that name the proposed and the unread columns. */
  describeColumns(): string[] {
    const proposals = this.listColumns().filter(({ proposed }) => proposed);
    const unreadKeys = this.#listUnreadKeys();
    return [
      proposals.length &&
        `Columns matched by name: ${proposals.map(({ name, field }) => `${quoteNames([name])} as ${field}`).join(", ")}.`,
      unreadKeys.length && `Columns not read (kept as metadata): ${quoteNames(unreadKeys)}.`,
    ].filter((sentence) => typeof sentence === "string");
  }

  /** Returns an error message if no row has an answer while an unread column has sentences in most rows. */
  findLostAnswers(): string | undefined {
    if (this.#hasAnswer || this.#rowCount === 0) return undefined;
    const candidates = this.#listUnreadKeys().filter(
      (key) =>
        (this.#proseCounts.get(key) ?? 0) * 2 >= this.#rowCount &&
        !REMARKS_NAME.test(key) &&
        (proposeField(key) ?? "answer") === "answer",
    );
    if (candidates.length === 0) return undefined;
    return `no row has an answer, but there is unread text in ${quoteNames(candidates)}. Choose the answer column on the Import page, or pass --column answer=${quoteNames(candidates.slice(0, 1))}. If the file has no answers, pass --column answer=`;
  }

  #listUnreadKeys(): string[] {
    return [...this.#columns].flatMap(([key, { field }]) => (field || this.#expectedUnread.has(key) ? [] : key));
  }
}
