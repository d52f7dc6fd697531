import assert from "node:assert/strict";
import { eventually } from "./eventually.js";

/** The page, as a user finds things in it: by role and name. */
export class Panel {
  constructor(page) {
    this.page = page;
  }

  find(role, name) {
    return this.page.getByRole(role, { name, exact: true });
  }

  button(name) {
    return this.find("button", name);
  }

  number(name) {
    return this.find("spinbutton", name);
  }

  /** A value's control in the code view. */
  inCode(name, role = "spinbutton") {
    return this.find(role, `${name} in the code`);
  }

  /** Waits until an element has the keyboard's focus. */
  focuses(element) {
    return element.and(this.page.locator(":focus")).waitFor();
  }

  row(name) {
    return this.find("group", `${name} row`);
  }

  async type(name, text, role = "spinbutton") {
    await this.find(role, name).fill(text);
    await this.find(role, name).press("Enter");
  }

  shows(name, text, role = "spinbutton") {
    return eventually(async () => assert.equal(await this.find(role, name).inputValue(), text));
  }

  /** Waits until a row's state is `source`, `edited` or `conflict`. */
  marks(name, state) {
    return this.row(name)
      .and(this.page.locator(`[data-state=${state}]`))
      .waitFor();
  }

  says(text) {
    return this.page.getByText(text).first().waitFor();
  }

  /** Waits until exactly these rows are listed. */
  lists(names) {
    const listed = () => this.page.locator(".row .name").allTextContents();
    return eventually(async () => assert.deepEqual(await listed(), names));
  }

  /** The point at a fraction of an element's width and height. */
  async pointOn(element, across = 0.5, down = 0.5) {
    await element.scrollIntoViewIfNeeded();
    const box = await element.boundingBox();
    return { x: box.x + box.width * across, y: box.y + box.height * down };
  }

  /** Presses the mouse on an element. The result moves it, in pixels from there. */
  async grab(element, across, down) {
    const { x, y } = await this.pointOn(element, across, down);
    await this.page.mouse.move(x, y);
    await this.page.mouse.down();
    return (right, lower = 0) => this.page.mouse.move(x + right, y + lower, { steps: 4 });
  }

  async scrub(name, pixels, modifier) {
    const move = await this.grab(this.number(name));
    if (modifier) await this.page.keyboard.down(modifier);
    await move(pixels);
    await this.page.mouse.up();
    if (modifier) await this.page.keyboard.up(modifier);
  }

  /** Drags from one place on an element to another, each as `[across, down]` fractions. */
  async drag(element, from, to) {
    await this.grab(element, ...from);
    const { x, y } = await this.pointOn(element, ...to);
    await this.page.mouse.move(x, y, { steps: 4 });
    await this.page.mouse.up();
  }
}
