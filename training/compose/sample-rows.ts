import type { ModelCause } from "@/lib/diagnosis/diagnoser";
import { composeRow } from "./compose-row";
import type { Draft } from "./draft";
import type { Random } from "./random";
import type { Corpus } from "./read-corpus";
import type { TrainingRow } from "./training-row";

/** The share of composed rows that is kept, by cause, which balances the four failures. */
const KEEP_RATES: Record<ModelCause, number> = {
  none: 1,
  instruction: 0.8,
  mismatch: 0.85,
  missing_context: 0.6,
  unsupported: 0.6,
};

/** Returns a function that composes the next row, and draws every answer of the corpus equally often. */
export function createCorpusSampler(corpus: Corpus, random: Random): () => TrainingRow {
  const drafts = corpus.applications.flatMap((application) =>
    application.questions.flatMap((question) =>
      question.answers.map((answer): Draft => ({ ...answer, application, question, isRewritten: false })),
    ),
  );
  const drawDraft = random.createCycle(drafts);
  return () => {
    for (;;) {
      const row = composeRow(corpus, drawDraft(), random);
      if (random.hasChance(KEEP_RATES[row.causes![0]!])) return row;
    }
  };
}
