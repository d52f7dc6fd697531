import assert from "node:assert/strict";
import axe from "axe-core";

/** Fails on anything that axe finds in the page. */
export async function audit(page) {
  await page.evaluate(axe.source);
  const { violations } = await page.evaluate(() => axe.run());
  const faults = violations.flatMap(({ id, nodes }) =>
    nodes.map((node) => `${id} at ${node.target}: ${node.failureSummary}`),
  );
  assert.deepEqual(faults, []);
}
