// Builds what Next does not: the CLI, the threads and Next's config.
import { existsSync, readdirSync, rmSync } from "node:fs";
import { build } from "esbuild";

const ENTRY_POINTS = [
  "cli/cli.ts",
  ...["writer", "intake", "analysis", "background", "models", "demo", "rows"].map(
    (name) => `lib/server/threads/${name}.ts`,
  ),
];

/** Shared by all bundles, because each call of `resolve` reads the directories again. */
const resolvedImports = new Map();

/** Marks the project's modules as free of side effects, so that unused imports are tree-shaken from each bundle. */
const dropUnusedPlugin = {
  name: "drop-unused",
  setup(bundler) {
    bundler.onResolve({ filter: /^(?:@\/|\.)/ }, async ({ path, pluginData, ...resolveArgs }) => {
      if (pluginData || resolveArgs.kind !== "import-statement" || resolveArgs.importer.includes("node_modules"))
        return undefined;
      const { kind, resolveDir, importer } = resolveArgs;
      const key = path.startsWith("@/") ? path : `${resolveDir}/${path}`;
      const resolveImport = () => bundler.resolve(path, { kind, resolveDir, importer, pluginData: true });
      return { ...(await resolvedImports.getOrInsertComputed(key, resolveImport)), sideEffects: false };
    });
  },
};

for (const fileName of existsSync("dist") ? readdirSync("dist") : [])
  if (/\.(?:js|built)$/.test(fileName)) rmSync(`dist/${fileName}`);
// Libraries are bundled, since every thread would otherwise load their hundreds of files by itself.
const buildResults = await Promise.all(
  ENTRY_POINTS.map((entry) =>
    build({
      entryPoints: [entry],
      entryNames: "[name]",
      chunkNames: "part-[hash]",
      outdir: "dist",
      bundle: true,
      metafile: true,
      splitting: true,
      minifyWhitespace: true,
      minifySyntax: true,
      lineLimit: 500,
      external: ["next", "better-sqlite3", "onnxruntime-*", "pg-native", "piscina", "unpdf"],
      // Uses `globalThis.process`, because a bundled library may declare its own `process`.
      banner: { js: 'const require = globalThis.process.getBuiltinModule("module").createRequire(import.meta.url);' },
      plugins: [dropUnusedPlugin],
      platform: "node",
      format: "esm",
      target: "node26",
      logLevel: "warning",
    }),
  ),
);

// Next prefers this file to next.config.ts, for which it would load its native compiler at every start.
await build({
  entryPoints: ["next.config.ts"],
  outfile: "next.config.js",
  banner: { js: "// Generated from next.config.ts by scripts/build-threads.mjs." },
  logLevel: "warning",
});

export const inputs = buildResults.flatMap(({ metafile }) => Object.keys(metafile.inputs));
