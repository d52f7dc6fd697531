import assert from "node:assert/strict";
import axe from "axe-core";

/** Fails on anything that axe finds in the page, or in the part of it that `selector` picks. */
export async function audit(page, selector) {
  await page.evaluate(axe.source);
  const { violations } = await page.evaluate((part) => axe.run(part ?? document), selector);
  const faults = violations.flatMap(({ id, nodes }) =>
    nodes.map((node) => `${id} at ${node.target}: ${node.failureSummary}`),
  );
  assert.deepEqual(faults, []);
}
