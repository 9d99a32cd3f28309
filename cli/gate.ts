import { mkdir, writeFile } from "node:fs/promises";
import path from "node:path";
import { evaluateGate, LIMIT_NAMES } from "@/lib/features/evals/gate";
import { formatGateMarkdown } from "@/lib/features/evals/gate-markdown";
import { buildGateReport, type GateReport } from "@/lib/features/evals/gate-report";
import { METRICS } from "@/lib/pipeline/views/eval-metrics";
import { type EvalResult } from "@/lib/pipeline/views/eval-result";
import { toPrintableLine } from "@/lib/shared/text/printable";
import { formatColumns } from "./format-columns";
import { formatCaseLines } from "./eval-report";
import { collectResults, scoreFile } from "./score-file";

export interface GateOptions {
  baseline: string[];
  candidate: string;
  baselineRelease?: string;
  candidateRelease?: string;
  k: number;
  column?: string[];
  min?: string[];
  max?: string[];
  noiseMultiple: number;
  allowNew?: boolean;
  markdown?: string;
  junit?: string;
  json?: boolean;
}

const EXIT_CODES = { pass: 0, worse: 1, unjudged: 2 };
const MAX_LISTED_CASES = 50;

function parseLimits<Name extends string>(
  flag: string,
  values: string[] = [],
  names: readonly Name[],
): Partial<Record<Name, number>> {
  const normalizeName = (name: string): string => name.toLowerCase().replace(/[\s_-]/g, "");
  const entries = values.map((text) => {
    const [, key = "", number, percent] = /^(.+)=\s*(\d*\.?\d+)(%?)$/.exec(text.trim()) ?? [];
    const name = names.find((known) => normalizeName(known) === normalizeName(key));
    if (!name) throw new Error(`${flag} must be NAME=NUMBER, where NAME is one of: ${names.join(", ")}.`);
    const value = Number(number) / (percent ? 100 : 1);
    if (name === "broken" ? percent : value > 1)
      throw new Error(
        `${flag} ${name} must be ${name === "broken" ? "a number of cases" : "a proportion, such as 0.8 or 80%"}.`,
      );
    return [name, value];
  });
  return Object.fromEntries(entries);
}

/** Validates `file`, and returns a function that scores its rows of `release`. */
async function openRun(
  file: string,
  side: string,
  release: string | undefined,
  options: GateOptions,
): Promise<() => Promise<EvalResult[]>> {
  const releases = new Set<string>();
  const scoredRows = await scoreFile(file, options, (row) => {
    releases.add(row.release ?? "(none)");
    return release === undefined || (row.release ?? "(none)") === release;
  });
  return async () => {
    const results = await collectResults(scoredRows);
    const releaseList = toPrintableLine([...releases].join(", "), 600);
    if (results.length === 0)
      throw new Error(`Release "${release}" not found in ${file}. Available releases: ${releaseList}.`);
    const cases = [...Map.groupBy(results, ({ key, variant }) => key + variant).values()];
    if (cases.some((rows) => rows.some((row) => row.release !== rows[0]?.release)))
      throw new Error(`${file} contains several releases: ${releaseList}. Select one with --${side}-release.`);
    return results;
  };
}

/** Returns the results of each baseline, and then of the candidate. A file is validated while the one before it is scored. */
async function scoreRuns(options: GateOptions): Promise<EvalResult[][]> {
  const runs = [
    ...options.baseline.map((file) => [file, "baseline", options.baselineRelease] as const),
    [options.candidate, "candidate", options.candidateRelease] as const,
  ];
  const results: EvalResult[][] = [];
  let scorePreviousRun: (() => Promise<number>) | undefined;
  for (const [file, side, release] of runs) {
    const [scoreRun] = await Promise.all([openRun(file, side, release, options), scorePreviousRun?.()]);
    scorePreviousRun = async () => results.push(await scoreRun());
  }
  await scorePreviousRun!();
  return results;
}

async function writeReportFile(file: string, text: string): Promise<void> {
  await mkdir(path.dirname(file), { recursive: true });
  await writeFile(file, text);
}

function formatTerminalReport({ headline, checkers, table, sections }: GateReport): string {
  const lists = sections.map(({ title, cases }) => {
    const lines = cases.slice(0, MAX_LISTED_CASES).map(({ name, reason }) => formatCaseLines(name, reason));
    const overflowLines =
      cases.length > MAX_LISTED_CASES
        ? [`- and ${cases.length - MAX_LISTED_CASES} more (use --json or --junit to list all)`]
        : [];
    return [title, ...lines, ...overflowLines].join("\n");
  });
  // The verdict comes last, because a CI log opens at its end.
  return [
    ...lists,
    ...(table.length > 1 ? [formatColumns(table, [0, 5])] : []),
    `Diagnosed by: ${toPrintableLine(checkers, 400)}.`,
    headline,
  ].join("\n\n");
}

export async function runGateCommand(options: GateOptions): Promise<void> {
  const { k, markdown, junit } = options;
  const rules = {
    ...options,
    min: parseLimits("--min", options.min, METRICS),
    max: parseLimits("--max", options.max, LIMIT_NAMES),
  };
  const inputs = [...options.baseline, options.candidate].map((file) => path.resolve(file));
  if ([markdown, junit].some((file) => file && inputs.includes(path.resolve(file))))
    throw new Error("--markdown or --junit would overwrite an input file. Choose another output file.");
  const runs = await scoreRuns(options);

  const decision = evaluateGate(runs.slice(0, -1).flat(), runs.at(-1)!, rules);
  const report = buildGateReport(decision, k);
  if (markdown) await writeReportFile(markdown, formatGateMarkdown(report));
  if (junit) await writeReportFile(junit, (await import("@/lib/features/evals/gate-junit")).formatGateJunit(decision));
  const cases = Object.values(decision.cases)
    .flat()
    .map(({ change, mustPass, reason, shown: { caseId, question, measured } }) => ({
      caseId,
      question,
      change,
      mustPass,
      cause: measured,
      reason,
    }));
  process.exitCode = EXIT_CODES[decision.verdict];
  console.log(options.json ? JSON.stringify({ ...decision, cases }) : formatTerminalReport(report));
}
