import { hash } from "node:crypto";
import { appendFileSync, existsSync, readFileSync } from "node:fs";
import { rm, writeFile } from "node:fs/promises";
import { pMapIterable } from "p-map";
import { parseRecord } from "@/lib/assembly/conventions/values";
import type { ImportRow } from "@/lib/ingest/files/row";
import { callTarget, type CaseOutcome, type EvalTarget } from "./call-target";
import { toGoldenCase } from "@/lib/ingest/files/golden-case";

export interface RunOptions extends EvalTarget {
  out: string;
  concurrency: number;
  release?: string;
}

export interface TargetRun {
  /** How many cases an interrupted run had answered. */
  resumed: number;
  /** Runs the remaining cases. `out` is written after the last one. */
  outcomes: AsyncGenerator<CaseOutcome>;
}

/** A pipeline that fails this often before its first answer is down, or is being called wrongly. */
const MAX_INITIAL_FAILURES = 10;

export const getJournalPath = (outputFile: string): string => `${outputFile}.partial`;

function readJournal(journalPath: string): Map<string, CaseOutcome> {
  const lines = existsSync(journalPath) ? readFileSync(journalPath, "utf8").split("\n") : [];
  // A line truncated by the interruption is skipped, so its case runs again.
  const entries = lines.flatMap(
    (line) => (parseRecord(line) as { key: string; outcome: CaseOutcome } | undefined) ?? [],
  );
  return new Map(entries.map(({ key, outcome }) => [key, outcome]));
}

/**
 * Outcomes are appended to a journal as they arrive. The journal is deleted when the run ends, so a later run never
 * reuses them.
 */
export function runTarget(cases: ImportRow[], options: RunOptions): TargetRun {
  const { url, out, release, concurrency } = options;
  const journalPath = getJournalPath(out);
  const journaledOutcomes = readJournal(journalPath);
  const occurrenceCounts = new Map<string, number>();
  const keys = cases.map(({ question, history, caseId }) => {
    const requestHash = hash("sha1", JSON.stringify([url, release, question, history, caseId]));
    return `${requestHash}-${occurrenceCounts.set(requestHash, (occurrenceCounts.get(requestHash) ?? 0) + 1).get(requestHash)}`;
  });
  const resumed = keys.filter((key) => journaledOutcomes.has(key)).length;
  // Also detects an unwritable directory before any call is made.
  appendFileSync(journalPath, "\n");

  let [replyCount, failureCount] = [resumed, 0];
  async function runCase(goldenCase: ImportRow, index: number): Promise<CaseOutcome> {
    const key = keys[index]!;
    const journaled = journaledOutcomes.get(key);
    if (journaled) return journaled;
    const outcome = await callTarget(options, goldenCase);
    if (!outcome.error) {
      replyCount++;
      appendFileSync(journalPath, `${JSON.stringify({ key, outcome })}\n`);
    } else if (replyCount === 0 && ++failureCount === MAX_INITIAL_FAILURES)
      throw new Error(`The first ${MAX_INITIAL_FAILURES} requests to the target failed. ${outcome.error}`);
    return outcome;
  }

  async function* generateOutcomes(): AsyncGenerator<CaseOutcome> {
    const allOutcomes: CaseOutcome[] = [];
    for await (const outcome of pMapIterable(cases, runCase, { concurrency, backpressure: Infinity })) {
      allOutcomes.push(outcome);
      yield outcome;
    }
    const reportedRelease = allOutcomes.find((outcome) => outcome.release)?.release;
    const lines = cases.map((goldenCase, index) => {
      const outcome = allOutcomes[index]!;
      const row = { ...toGoldenCase(goldenCase), ...outcome, release: release ?? outcome.release ?? reportedRelease };
      return `${JSON.stringify(row, (_, value) => value ?? undefined)}\n`;
    });
    await writeFile(out, lines);
    await rm(journalPath);
  }
  return { resumed, outcomes: generateOutcomes() };
}
