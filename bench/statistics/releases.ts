// Usage: npx tsx bench/statistics/releases.ts [WORDS OF A NAME] [SHARE OF THE TRIALS] [LOOKS A DAY]
import { listExperiments, runExperiment } from "./experiments";

const [nameFilter = "", scale = "1", checksPerDay = "24"] = process.argv.slice(2);

for (const experiment of listExperiments(Number(checksPerDay)).filter(({ name }) => name.includes(nameFilter))) {
  const trials = Math.ceil(experiment.trials * Number(scale));
  const proportion = runExperiment(experiment, trials);
  const isMet = proportion >= experiment.target[0] && proportion <= experiment.target[1];
  console.log(`| ${experiment.name} | ${trials} | ${(100 * proportion).toFixed(1)}% |${isMet ? "" : " missed"}`);
  if (!isMet) process.exitCode = 1;
}
