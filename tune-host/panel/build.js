import { copyFile, readFile } from "node:fs/promises";
import { join } from "node:path";
import { gzipSync } from "node:zlib";
import { build } from "esbuild";

const MOST_GZIPPED_BYTES = 60_000;
const folder = import.meta.dirname;

await build({
  absWorkingDir: folder,
  entryPoints: { panel: "src/main.tsx" },
  outdir: "dist",
  bundle: true,
  minify: true,
  format: "iife",
  target: ["chrome123", "firefox125", "safari17.5"],
  banner: {
    js: "/*! Includes Preact, Preact Signals and eventsource-parser, under the MIT licence */",
  },
  logLevel: "warning",
});
await copyFile(join(folder, "src/index.html"), join(folder, "dist/index.html"));

let bytes = 0;
for (const file of ["index.html", "panel.js", "panel.css"]) {
  bytes += gzipSync(await readFile(join(folder, "dist", file))).length;
}
console.log(`dist: ${bytes} bytes gzipped`);
if (bytes > MOST_GZIPPED_BYTES) throw new Error(`The limit is ${MOST_GZIPPED_BYTES} bytes.`);
