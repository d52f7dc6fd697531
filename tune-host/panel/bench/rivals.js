import { readFileSync } from "node:fs";
import { join } from "node:path";

const read = (path) => readFileSync(join(import.meta.dirname, "../node_modules", path), "utf8");

/** Each rival shows the same values as the panel: sliders from 0 to 10, in folders of 100. */
const RIVALS = {
  Tweakpane: {
    library: read("tweakpane/dist/tweakpane.min.js"),
    create: "new library.Pane({ container })",
    addFolder: "root.addFolder({ title })",
    addValue: "folder.addBinding(values, name, { min: 0, max: 10, step: 0.1 })",
    slider: ".tp-sldv_t",
  },
  "lil-gui": {
    library: read("lil-gui/dist/lil-gui.esm.min.js"),
    create: "new library.GUI({ container, width: 380 })",
    addFolder: "root.addFolder(title)",
    addValue: "folder.add(values, name, 0, 10, 0.1)",
    slider: ".lil-slider",
  },
};

export function rivalsWith(count) {
  return Object.entries(RIVALS).map(([name, rival]) => {
    const body = `<!doctype html>
      <body style="margin: 0"><div id="list" style="height: 100vh; overflow: auto"></div>
      <script type="module">
        import * as library from "./library.js";
        const container = document.getElementById("list");
        const root = ${rival.create};
        const values = {};
        let folder;
        for (let at = 0; at < ${count}; at++) {
          const [title, name] = ["part_" + at / 100, "value_" + at];
          if (at % 100 === 0) folder = ${rival.addFolder};
          values[name] = 4;
          ${rival.addValue};
        }
      </script>`;
    return {
      name,
      slider: rival.slider,
      field: "input",
      scroller: "#list",
      // The browser is handed both files, so nothing listens at this address.
      async open(page) {
        await page.route("**/*", (route) =>
          route.request().url().endsWith(".js")
            ? route.fulfill({ contentType: "text/javascript", body: rival.library })
            : route.fulfill({ contentType: "text/html", body }),
        );
        await page.goto("http://rival.test/", { waitUntil: "commit" });
      },
    };
  });
}
