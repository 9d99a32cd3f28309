// Short rows that differ only in meaning. They teach the comparison of an answer with its reference, and of a claim with its chunk.
import { removeCitations } from "@/lib/diagnosis/citations";
import type { ModelCause, SpanLabel } from "@/lib/diagnosis/diagnoser";
import { buildModelSource } from "@/lib/diagnosis/model/model-input";
import type { TrainingRow } from "./training-row";

/** A question, its reference, and answers by their relation to the reference. */
export interface ParaphraseBlock {
  question: string;
  reference: string;
  answers: { relation: Relation; text: string }[];
}

type Relation = keyof typeof LABELS;
const LABELS = {
  "=": { label: "supported", causes: ["none"] },
  "+": { label: "supported", causes: ["none"] },
  "-": { label: "contradicted", causes: ["unsupported"] },
  "~": { label: "unsupported", causes: ["unsupported", "missing_context"] },
} satisfies Record<string, { label: SpanLabel; causes: ModelCause[] }>;

export function parseParaphraseBlock(block: string): ParaphraseBlock {
  const [question, reference, ...lines] = block.trim().split("\n");
  if (!question || !reference || lines.length === 0 || !lines.every((line) => /^[=+~-] \S/.test(line)))
    throw new Error(`A paraphrase block needs a question, a reference and marked answers: "${block.slice(0, 120)}"`);
  const answers = lines.map((line) => ({ relation: line[0] as Relation, text: removeCitations(line.slice(2)) }));
  return { question, reference, answers };
}

function buildRow(question: string, source: string, answer: string, relation: Relation): TrainingRow {
  const { label, causes } = LABELS[relation];
  const sources = [buildModelSource({ id: "", text: source, score: null, metadata: {} }, 1, answer)];
  return {
    input: { prompt: "", history: [], question, sources, answer },
    causes,
    spans: [{ start: 0, end: answer.length, labels: [label], evidence: relation === "~" ? [] : [0] }],
    violations: [],
    hasBadClaim: label !== "supported",
  };
}

/**
 * Returns the reference checked against each answer, and then the first `=` and `-` answers checked against the
 * reference. The other answers can have sentences with other labels.
 */
export function composeParaphraseRows({ question, reference, answers }: ParaphraseBlock): TrainingRow[] {
  const claims = ["=", "-"].flatMap((marker) => answers.find(({ relation }) => relation === marker) ?? []);
  return [
    ...answers.map(({ relation, text }) => buildRow(question, text, reference, relation)),
    ...claims.map(({ relation, text }) => buildRow(question, reference, text, relation)),
  ];
}
