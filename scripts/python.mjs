import { spawnSync } from "node:child_process";
import path from "node:path";
import { installAptPackages, ROOT, runIfChanged } from "./steps.mjs";

const VENV_DIRECTORY = "node_modules/.ragcause-python";
const REQUIREMENTS = ["examples/python/requirements.txt", "training/requirements-lint.txt"];
const IS_WINDOWS = process.platform === "win32";

/** The interpreter for the Python example and linters. `npm test` creates its virtual environment. */
export const PYTHON = path.join(ROOT, VENV_DIRECTORY, IS_WINDOWS ? "Scripts/python.exe" : "bin/python");

export function installPython() {
  const systemPython = IS_WINDOWS ? "python" : "python3";
  // Debian packages `venv` and `ensurepip` separately from Python.
  if (spawnSync(systemPython, ["-c", "import ensurepip"]).status !== 0 && !installAptPackages("python3-venv")) {
    console.error(`The tests need ${systemPython} with its venv module, to run examples/python.`);
    process.exit(1);
  }
  const command = `${systemPython} -m venv ${VENV_DIRECTORY} && "${PYTHON}" -m pip install -q --no-compile -r ${REQUIREMENTS.join(" -r ")}`;
  runIfChanged(
    command,
    `${VENV_DIRECTORY}/.installed`,
    REQUIREMENTS.map((file) => path.join(ROOT, file)),
  );
}
