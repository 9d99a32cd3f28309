import { globSync, readFileSync } from "node:fs";
import path from "node:path";
import type { ModelCause } from "@/lib/diagnosis/diagnoser";
import { type ParaphraseBlock, parseParaphraseBlock } from "./paraphrase-rows";
import { type Application, parseApplication } from "./parse-application";

/** A rule with sentences that can be added to any answer in `language`. */
export interface RuleCard {
  kind: "forbid" | "require";
  position: "start" | "end" | "any";
  language: string;
  wordings: string[];
  violating: string[];
  compliant: string[];
  /** Sentences of the user that make a conditional rule apply, and similar ones that do not. */
  triggers: string[];
  nonTriggers: string[];
}

export interface Corpus {
  applications: Application[];
  /** By language. */
  cards: Map<string, RuleCard[]>;
  /** By the name of a format check. */
  wordings: Map<string, { language: string; text: string }[]>;
  complaints: { causes: ModelCause[]; comment: string }[];
  /** Generic ways to say that the answer is not known. */
  refusals: string[];
  paraphrases: ParaphraseBlock[];
}

const TRAINING_DIRECTORY = path.dirname(import.meta.dirname);

function readFiles(pattern: string): { name: string; text: string }[] {
  return globSync(path.join(TRAINING_DIRECTORY, pattern))
    .sort()
    .map((file) => ({ name: path.basename(file), text: readFileSync(file, "utf8").trim() }));
}

function readTable(pattern: string): string[][] {
  return readFiles(pattern).flatMap(({ text }) => text.split(/\n+/).map((line) => line.split("\t")));
}

function parseCard(block: string): RuleCard {
  const [header, ...lines] = block.trim().split("\n");
  const [, kind, position, language] = /^RULE (forbid|require) (start|end|any) (\w\w)$/.exec(header!) ?? [];
  const readLines = (prefix: string): string[] =>
    lines.flatMap((line) => (line.startsWith(`${prefix} `) ? line.slice(2) : []));
  const sentences = { wordings: readLines("R"), violating: readLines("B"), compliant: readLines("G") };
  if (!language || Object.values(sentences).some(({ length }) => length === 0)) {
    throw new Error(`A rule card needs a RULE header and R, B and G lines: "${block.slice(0, 120)}"`);
  }
  return { kind, position, language, ...sentences, triggers: readLines("W"), nonTriggers: readLines("X") } as RuleCard;
}

export function readCorpus(): Corpus {
  const cards = readFiles("rules/cards-*.txt").flatMap(({ text }) => text.split(/^(?=RULE )/m).map(parseCard));
  const wordings = readTable("rules/format-wordings.tsv").map(([check, language, text]) => ({
    check: check!,
    language: language!,
    text: text!,
  }));
  return {
    applications: readFiles("corpus/*.txt").map(({ name, text }) => parseApplication(name, text)),
    cards: Map.groupBy(cards, ({ language }) => language),
    wordings: Map.groupBy(wordings, ({ check }) => check),
    refusals: readTable("refusals.txt").flat(),
    paraphrases: readFiles("paraphrases/*.txt").flatMap(({ text }) => text.split(/\n{2,}/).map(parseParaphraseBlock)),
    complaints: readTable("complaints*.tsv").map(([causes, comment]) => ({
      causes: causes!.split(",") as ModelCause[],
      comment: comment!,
    })),
  };
}
