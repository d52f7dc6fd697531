import assert from "node:assert/strict";
import { after, before, test } from "node:test";
import { launchChromium } from "./browser.js";
import { PATIENCE_MS } from "./eventually.js";
import { Panel } from "./panel.js";
import { Program, Project } from "./project.js";

/**
 * Builds a project once, by default a fixture of this name, and gives the function that declares
 * its tests: `scenario(title, [browser options], async ({ panel, page, program, project, openTab, launch }))`.
 * Each test gets clean files, a new process and an open panel, and fails on any error in the page.
 */
export function scenariosOn(
  name,
  create = () => Project.fixture(name),
  launchBrowser = launchChromium,
) {
  let project;
  let browser;
  before(async () => {
    project = create();
    project.build();
    browser = await launchBrowser();
  });
  after(async () => {
    await browser?.close();
    project?.remove();
  });

  return (title, ...rest) =>
    test(title, async (t) => {
      const body = rest.pop();
      const context = await browser.newContext({
        viewport: { width: 520, height: 900 },
        ...rest[0],
      });
      const program = new Program(project);
      const programs = [program];
      t.after(() => Promise.all([context.close(), ...programs.map((one) => one.stop())]));
      const errors = [];
      context.setDefaultTimeout(PATIENCE_MS);
      context.on("weberror", (event) => errors.push(event.error().stack));
      context.on("console", (message) => {
        if (message.text().includes("Content Security Policy")) errors.push(message.text());
      });

      const openTab = async () => {
        const page = await context.newPage();
        await page.goto(program.url.href);
        await page.locator(".row").first().waitFor();
        return new Panel(page);
      };
      const launch = async (executable) => {
        const other = new Program(project, executable);
        programs.push(other);
        await other.start();
        return other;
      };
      project.restore();
      await program.start();
      const panel = await openTab();
      await body({ panel, page: panel.page, program, project, openTab, launch });
      assert.deepEqual(errors, []);
    });
}
