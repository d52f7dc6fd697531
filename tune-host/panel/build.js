import { copyFile, readFile, writeFile } from "node:fs/promises";
import { join } from "node:path";
import { gzipSync } from "node:zlib";
import { build } from "esbuild";

const MOST_GZIPPED_BYTES = 72_000;
const folder = import.meta.dirname;

/** A library's name and licence. One that ships no text of its own must be under ours, Apache 2.0. */
async function noticeOf(library) {
  const read = (file) => readFile(join(folder, file), "utf8");
  const { name, version, author, license } = JSON.parse(await read(`${library}/package.json`));
  if (license === "Apache-2.0")
    return `${name} ${version}, by ${author}\n\n${await read("../../LICENSE-APACHE")}`;
  return `${name} ${version}\n\n${await read(`${library}/LICENSE`)}`;
}

/** Each script starts with the notices of the libraries in it, so that they go wherever it goes. */
async function bundle(options) {
  const { metafile } = await build({
    absWorkingDir: folder,
    outdir: "dist",
    bundle: true,
    minify: true,
    metafile: true,
    // Behind a link, the libraries would have other paths, and get no notices.
    preserveSymlinks: true,
    target: ["chrome123", "firefox125", "safari17.5"],
    logLevel: "warning",
    ...options,
  });
  const [script, { inputs }] = Object.entries(metafile.outputs).find(([file]) =>
    file.endsWith(".js"),
  );
  const libraries = Object.keys(inputs).flatMap(
    (file) => file.match(/^node_modules\/(@[^/]+\/)?[^/]+/)?.[0] ?? [],
  );
  const notices = await Promise.all([...new Set(libraries)].sort().map(noticeOf));
  const code = await readFile(join(folder, script), "utf8");
  await writeFile(join(folder, script), `/*! This includes:\n\n${notices.join("\n")}*/\n${code}`);
}

await bundle({
  entryPoints: { panel: "src/main.tsx" },
  external: ["./fluent-bundle.js"],
  format: "iife",
});
// The page loads this only to preview Fluent, so it does not count towards the limit.
await bundle({ entryPoints: ["src/text/fluent-bundle.ts"], format: "esm" });
await copyFile(join(folder, "src/index.html"), join(folder, "dist/index.html"));

let bytes = 0;
for (const file of ["index.html", "panel.js", "panel.css"]) {
  bytes += gzipSync(await readFile(join(folder, "dist", file))).length;
}
console.log(`dist: ${bytes} bytes gzipped`);
if (bytes > MOST_GZIPPED_BYTES) throw new Error(`The limit is ${MOST_GZIPPED_BYTES} bytes.`);
