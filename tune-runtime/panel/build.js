import { copyFile } from "node:fs/promises";
import { join } from "node:path";
import { build } from "esbuild";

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
