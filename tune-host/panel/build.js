import { copyFile, readFile } from "node:fs/promises";
import { join } from "node:path";
import { gzipSync } from "node:zlib";
import { build } from "esbuild";

const MOST_GZIPPED_BYTES = 72_000;
const folder = import.meta.dirname;

const common = {
  absWorkingDir: folder,
  outdir: "dist",
  bundle: true,
  minify: true,
  target: ["chrome123", "firefox125", "safari17.5"],
  logLevel: "warning",
};

await build({
  ...common,
  entryPoints: { panel: "src/main.tsx" },
  external: ["./fluent-bundle.js"],
  format: "iife",
  banner: {
    js: "/*! Includes Preact, Preact Signals and eventsource-parser, under the MIT licence */",
  },
});
// The page loads this only to preview Fluent, so it does not count towards the limit.
await build({
  ...common,
  entryPoints: ["src/text/fluent-bundle.ts"],
  format: "esm",
  banner: { js: "/*! Includes @fluent/bundle, under the Apache licence 2.0 */" },
});
await copyFile(join(folder, "src/index.html"), join(folder, "dist/index.html"));

let bytes = 0;
for (const file of ["index.html", "panel.js", "panel.css"]) {
  bytes += gzipSync(await readFile(join(folder, "dist", file))).length;
}
console.log(`dist: ${bytes} bytes gzipped`);
if (bytes > MOST_GZIPPED_BYTES) throw new Error(`The limit is ${MOST_GZIPPED_BYTES} bytes.`);
