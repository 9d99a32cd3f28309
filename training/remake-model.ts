// Remakes the adapter and everything that is fitted with it: npm run train -- DATA_DIRECTORY [SECONDS]
import { execFileSync } from "node:child_process";
import { rmSync } from "node:fs";
import path from "node:path";
import { getModelsDirectory, openLocalModel } from "@/lib/pipeline/models/open-local-model";
import { BASE_CHECKPOINT } from "@/lib/diagnosis/model/checkpoint";

const WORK_DIRECTORY = "training/.work";
const ADAPTER_FILE = "lib/diagnosis/model/adapter.safetensors";
const SHARD_COUNT = 60;
const [dataDirectory, seconds = "900"] = process.argv.slice(2);
if (!dataDirectory) throw new Error("Usage: npm run train -- DATA_DIRECTORY [SECONDS]");

function runCommand(program: string, ...args: string[]): void {
  execFileSync(program, args, { stdio: "inherit" });
}

function runScript(name: string, ...args: string[]): void {
  runCommand(process.execPath, "--import=tsx", `training/${name}`, ...args);
}

// This downloads the base checkpoint.
await openLocalModel();
const baseDirectory = path.join(getModelsDirectory(), BASE_CHECKPOINT.repository);
const [python, dataset] = [`${WORK_DIRECTORY}/venv/bin/python`, `${WORK_DIRECTORY}/dataset`];
const inputs = [`--base=${baseDirectory}/model.safetensors`, `--dataset=${dataset}`];

runCommand("python3", "-m", "venv", `${WORK_DIRECTORY}/venv`);
runCommand(python, "-m", "pip", "install", "--quiet", "-r", "training/requirements.txt");
rmSync(dataset, { recursive: true, force: true });
runScript(
  "write-dataset.ts",
  `--tokenizer=${baseDirectory}/tokenizer.json`,
  `--data=${dataDirectory}`,
  `--output=${dataset}`,
  `--shards=${SHARD_COUNT}`,
  "--seed=1",
);
runCommand(python, "training/train.py", ...inputs, `--output=${ADAPTER_FILE}`, `--seconds=${seconds}`);
runCommand(
  python,
  "training/write_reference.py",
  ...inputs,
  `--adapter=${ADAPTER_FILE}`,
  "--output=training/reference.json",
);
runScript("fit-calibration.ts");
runScript("fit-lexical.ts", dataDirectory);
runCommand("npm", "run", "format");
