import { existsSync, readdirSync, readFileSync, writeFileSync } from "node:fs";

/** These reach the build through stylesheets, which have no source maps. */
const STYLESHEET_PACKAGES = ["node_modules/@fontsource-variable/inter/", "node_modules/tailwindcss/"];

/** Client components are also rendered on the server, so the server's source maps cover the browser's code too. */
function listPageSources() {
  return readdirSync(".next/server", { recursive: true, encoding: "utf8" })
    .filter((file) => file.endsWith(".js.map"))
    .map((file) => JSON.parse(readFileSync(`.next/server/${file}`, "utf8")))
    .flatMap((sourceMap) => [sourceMap, ...(sourceMap.sections ?? []).map(({ map }) => map)])
    .flatMap(({ sources }) => sources.map(decodeURIComponent));
}

function buildNotice(directory) {
  const { name, version, license, author } = JSON.parse(readFileSync(`${directory}/package.json`, "utf8"));
  const texts = readdirSync(directory, { withFileTypes: true })
    .filter((entry) => entry.isFile() && /^(?:licen[cs]e|copying|notice)/i.test(entry.name))
    .map((entry) => readFileSync(`${directory}/${entry.name}`, "utf8").trim());
  const heading = [`${name} ${version}`, license, author?.name ?? author].filter(Boolean).join(", ");
  return [heading, ...texts].join("\n\n");
}

/** Writes the licence of each package that has code in the pages or among `inputs`. */
export function writeNotices(inputs, file) {
  const packageDirectories = [...inputs, ...listPageSources(), ...STYLESHEET_PACKAGES].flatMap(
    (source) => /(?:node_modules\/(?:@[^/]+\/)?[^/]+\/)+/.exec(source)?.[0] ?? [],
  );
  // A library's source map can refer to directories that the library does not ship.
  const notices = [...new Set(packageDirectories)]
    .filter((directory) => existsSync(`${directory}/package.json`))
    .sort()
    .map(buildNotice);
  writeFileSync(
    file,
    `${["ragcause bundles code from these packages.", ...notices].join(`\n\n${"-".repeat(80)}\n\n`)}\n`,
  );
}
