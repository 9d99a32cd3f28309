// Builds everything that the package ships, unless the sources are unchanged since the last build.
import { existsSync, readFileSync, writeFileSync } from "node:fs";
import { createBuildStamp, ROOT, runCommand } from "./steps.mjs";
import { writeNotices } from "./write-notices.mjs";

/** Replaces the absolute build directory in `file` with ".". Next.js records it, but does not need it at run time. */
function removeBuildDirectoryPath(file) {
  writeFileSync(file, readFileSync(file, "utf8").replaceAll(JSON.stringify(ROOT), '"."'));
}

const stamp = createBuildStamp();
if (!stamp.isFresh) {
  const { inputs } = await import("./build-threads.mjs");
  // Scripts read the tarball's name from the standard output of `npm pack`.
  for (const command of ["tsc -p lib/sdk", "next build"]) runCommand(command, {}, process.stderr);
  if (existsSync(".next/node_modules"))
    throw new Error("A page needs a package that Next links into .next/node_modules, and npm packs no links.");
  for (const extension of ["js", "json"]) removeBuildDirectoryPath(`.next/required-server-files.${extension}`);
  writeNotices(inputs, "dist/THIRD-PARTY-NOTICES.txt");
  stamp.write();
}
