// Kills the built server at random moments under load, and checks that nothing it acknowledged is lost:
// npx tsx bench/safety/soak.ts [KILLS]
import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import path from "node:path";
import { killServerUnderLoad } from "./kill-under-load";

const dataDirectory = mkdtempSync(path.join(tmpdir(), "ragcause-"));
console.log(`The data is in ${dataDirectory}, and stays there if a check fails.`);
console.log(
  "Nothing was lost, and a rebuild gives the same answers:",
  await killServerUnderLoad(dataDirectory, Number(process.argv[2] ?? 100)),
);
rmSync(dataDirectory, { recursive: true });
