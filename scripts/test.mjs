import { spawn } from "node:child_process";
import { once } from "node:events";
import { installPython, PYTHON } from "./python.mjs";
import { buildIfStale, installDependencies, ROOT, runCommand } from "./steps.mjs";

installDependencies();
// Prettier needs no build and uses one core, so it runs beside the other checks.
const formatCheck = once(spawn("npm run lint:format", { cwd: ROOT, shell: true, stdio: "inherit" }), "exit");
// Build first, because lint and typecheck read the route types that the build generates.
buildIfStale();
runCommand("npm run lint:code");
runCommand("npm run typecheck");
installPython();
for (const linter of ["ruff check", "ruff format --check", "mypy --config-file training/pyproject.toml"])
  runCommand(`"${PYTHON}" -m ${linter} training`);
if ((await formatCheck)[0] !== 0) process.exit(1);
runCommand("npx vitest run");
runCommand("npx playwright test");
