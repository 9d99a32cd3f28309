import path from "node:path";
import { parseColumnOverride } from "@/lib/ingest/files/column-mapper";
import { toGoldenCase } from "@/lib/ingest/files/golden-case";
import { getJournalPath, runTarget } from "@/lib/features/evals/run-target";
import { summarizeResults } from "@/lib/pipeline/views/eval-summary";
import { readRows } from "@/lib/ingest/files/read-rows";
import type { ImportRow } from "@/lib/ingest/files/row";
import { getErrorMessage } from "@/lib/shared/text/error-message";
import { toPrintableLine } from "@/lib/shared/text/printable";
import { createApiClient } from "./client";
import { formatEvalReport } from "./eval-report";
import { trackProgress } from "./progress";
import { collectResults, scoreFile } from "./score-file";
import { sendRuns } from "./send-runs";

export interface EvalOptions {
  k: number;
  column?: string[];
  json?: boolean;
  target?: string;
  out?: string;
  header?: string[];
  concurrency: number;
  timeout: number;
  release?: string;
  url?: string;
  project?: string;
}

function parseHeaders(headerOptions: string[] = []): Record<string, string> {
  const entries = headerOptions.map((header) => {
    const [, name, value] = /^([\w-]+):\s*([ -~]*)$/.exec(header.trim()) ?? [];
    // The header stays out of the message, since it may hold a key.
    if (!name) throw new Error('--header must have the form "Name: value", such as "Authorization: Bearer KEY".');
    return [name.toLowerCase(), value];
  });
  return Object.fromEntries(entries);
}

async function readAcceptedCases(file: string, column: string[] = []): Promise<ImportRow[]> {
  const rows: ImportRow[] = [];
  for await (const row of readRows(file, { columns: column.map(parseColumnOverride) })) {
    try {
      toGoldenCase(row);
    } catch (error) {
      throw new Error(`${file}, case ${rows.length + 1}: ${getErrorMessage(error)}`);
    }
    rows.push(row);
  }
  const cases = rows.filter(({ modelWritten }) => !modelWritten);
  if (cases.length === 0) throw new Error(`${file} contains no ${rows.length ? "accepted " : ""}cases.`);
  if (cases.length < rows.length)
    console.error(`Skipped model-written cases that are not accepted: ${rows.length - cases.length}.`);
  return cases;
}

/** Sends the golden set's questions to the target at `url`, and returns the path of the run's output file. */
async function queryTarget(file: string, url: string, options: EvalOptions): Promise<string> {
  const { out = "run.jsonl", concurrency, release, timeout } = options;
  if (!/^https?:\/\/[^@/]+(?:\/|$)/i.test(url) || !URL.canParse(url))
    throw new Error(
      "--target must be an HTTP(S) URL without credentials, such as http://127.0.0.1:8000/ask. Pass credentials with --header.",
    );
  if (path.resolve(out) === path.resolve(file))
    throw new Error("--out would overwrite the golden set. Choose another output file.");
  const headers = parseHeaders(options.header);
  const cases = await readAcceptedCases(file, options.column);
  const { resumed, outcomes } = runTarget(cases, { url, headers, timeoutSeconds: timeout, out, concurrency, release });
  if (resumed)
    console.error(`Resuming after ${resumed} of ${cases.length} cases. To restart, delete ${getJournalPath(out)}.`);
  for await (const { error } of trackProgress(outcomes, cases.length)) if (error) process.exitCode = 2;
  console.error(`Run written to ${out}.`);
  return out;
}

export async function runEvalCommand(file: string, options: EvalOptions): Promise<void> {
  const { k, target, url, project, release } = options;
  if (Boolean(url) !== Boolean(project)) throw new Error("--url and --project must be used together.");
  if (!target && (options.out ?? release ?? options.header))
    throw new Error("--out, --release and --header require --target.");
  const client = url ? createApiClient(url) : undefined;
  // Detects a wrong URL or API key before the target is called.
  if (client && project)
    await client.call("/api/v1/evals/runs/none/results", {
      method: "post",
      searchParams: { project },
      json: { results: [] },
    });

  const scored = await (target ? scoreFile(await queryTarget(file, target, options), { k }) : scoreFile(file, options));
  const results = await collectResults(client && project ? sendRuns(scored, client, project, k) : scored);
  const releases = [...Map.groupBy(results, (result) => result.release).values()].map(summarizeResults);
  for (const { release: name, retrieval } of releases) {
    if (retrieval.rows >= 5 && retrieval.hitRate === 0)
      console.error(
        `No chunk${name ? ` of ${toPrintableLine(name, 40)}` : ""} matches any gold chunk. Check that both use the same ids, or that both include text.`,
      );
  }
  console.log(options.json ? JSON.stringify({ k, releases }) : formatEvalReport(releases, results, k));
}
