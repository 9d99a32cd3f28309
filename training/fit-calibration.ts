// Fits the last layer of the model on the validation rows, with the shipped adapter: npx tsx training/fit-calibration.ts
import { hash } from "node:crypto";
import { writeFileSync } from "node:fs";
import { readCauseRows } from "@/bench/accuracy/cause-rows";
import { getCommandDiagnoser } from "@/lib/pipeline/models/command-diagnoser";
import { MODEL_CAUSES } from "@/lib/diagnosis/diagnoser";
import { createIdentityClassifier, fitClassifier, type LabelledFeatures } from "@/lib/shared/stats/fit-classifier";

/** The share of good answers that the probabilities assume. */
const GOOD_SHARE = 0.55;
const PENALTY = 150;

const diagnoser = await getCommandDiagnoser();
const rows = readCauseRows("bench/accuracy/validation.jsonl.gz");
const goodCount = rows.filter(({ cause }) => cause === "none").length;
const samples: LabelledFeatures[] = [];
for (const { answer, cause } of rows) {
  const { features } = await diagnoser.predict(answer);
  const weight = cause === "none" ? GOOD_SHARE / goodCount : (1 - GOOD_SHARE) / (rows.length - goodCount);
  samples.push({ features: features!, label: MODEL_CAUSES.indexOf(cause), weight: weight * rows.length });
}
// The first features are the model's own logits for the causes.
const identity = createIdentityClassifier(MODEL_CAUSES.length, samples[0]!.features.length);
const classifier = fitClassifier(samples, identity, PENALTY);
const version = hash("sha256", JSON.stringify(classifier)).slice(0, 6);
writeFileSync("lib/diagnosis/model/calibration.json", JSON.stringify({ version, classifier }));
