import assert from "node:assert/strict";
import { audit } from "./support/audit.js";
import { eventually, PATIENCE_MS } from "./support/eventually.js";
import { Panel } from "./support/panel.js";
import { SharedProject } from "./support/project.js";
import { scenariosOn } from "./support/suite.js";

const scenario = scenariosOn("voyage", () => SharedProject.fixture("voyage"));

const PHONE = {
  viewport: { width: 390, height: 844 },
  hasTouch: true,
  isMobile: true,
  userAgent: "Mozilla/5.0 (Linux; Android 14)",
};

const REFUSED = [
  ...["source", "diff", "apply", "accept", "tick", "pins", "sync", "reads", "search", "select"],
  ...["restart", "restart/on-save", "suspects", "game", "share", "share/allow"],
  ...["save", "load", "delete", "export", "import", "compare"].map((call) => `presets/${call}`),
];

/** Slides a finger across an element, between two fractions of its width. */
async function slide(panel, element, from, to) {
  const touch = await panel.page.context().newCDPSession(panel.page);
  const send = (type, ...touchPoints) =>
    touch.send("Input.dispatchTouchEvent", { type, touchPoints });
  await send("touchStart", await panel.pointOn(element, from));
  for (const across of [(from + to) / 2, to]) {
    await send("touchMove", await panel.pointOn(element, across));
  }
  await send("touchEnd");
}

/** Calls the API from a guest's page, as its console could. Gives the status. */
function callFrom(page, path, body) {
  const call = async ([path, body]) => {
    const headers = { Authorization: `Bearer ${location.hash.slice(1)}` };
    return (await fetch(`/api/${path}`, { method: "POST", headers, body })).status;
  };
  return page.evaluate(call, [path, JSON.stringify(body)]);
}

scenario("a guest tunes by touch, and is refused all else", async (given) => {
  const { panel, page, program, project } = given;
  await panel.button("Share").click();
  await panel.find("textbox", "Address of this machine").fill("127.0.0.2");
  await panel.button("Start sharing").click();
  await panel.find("img", "QR code").waitFor();
  const address = await page.locator(".share .address").textContent();

  const phone = await page.context().browser().newContext(PHONE);
  phone.setDefaultTimeout(PATIENCE_MS);
  // Off loopback, a page with no encryption has no locks.
  await phone.addInitScript(() => delete Navigator.prototype.locks);
  const guest = new Panel(await phone.newPage());
  const faults = [];
  phone.on("weberror", (event) => faults.push(event.error().stack));
  phone.on("response", (response) => response.ok() || faults.push(response.url()));
  await guest.page.goto(address);
  await panel.says("Android at 127.0.0.");
  await audit(page, ".share");

  await slide(guest, guest.row("speed").locator(".slider"), 0.4, 1.05);
  await program.reads("speed", "10");
  await panel.shows("speed", "10.0");
  await guest.type("cheer", "Huzzah", "textbox");
  await program.reads("cheer", "Huzzah");
  await guest.button("Details of GRAVITY").tap();
  await guest.page.locator(".details", { hasText: "How hard things fall." }).waitFor();
  await audit(guest.page);
  assert.equal(await guest.page.evaluate(() => document.documentElement.scrollWidth), 390);
  const lacking = /Apply|Export|[Cc]ode|Presets|Share|Restart|Pin|helper|title|SLOTS/;
  assert.equal(await guest.page.getByRole("button", { name: lacking }).count(), 0);
  assert.doesNotMatch(await guest.page.content(), /butler|const GRAVITY|backup\.sh|tune-panel-/);

  await page.keyboard.press("Escape");
  await panel.button("Details of title").click();
  await panel.button("Guests").click();
  await guest.type("title", "Odyssey", "textbox");
  await program.reads("title", "Odyssey");
  await panel.button("Shared with 1 guest").click();
  await panel.find("switch", "Guests may change game text").click();
  await guest.row("cheer").waitFor({ state: "detached" });
  assert.deepEqual(faults, []);

  const { values } = await program.call("values");
  const idOf = (name) => values.find((value) => value.name === name).id;
  for (const path of REFUSED) {
    assert.equal(await callFrom(guest.page, path, { id: idOf("speed") }), 403, path);
  }
  for (const name of ["helper", "cheer", "SLOTS"]) {
    assert.equal(await callFrom(guest.page, "values", { set: { [idOf(name)]: "5" } }), 403, name);
  }
  await program.set("helper", "restore.sh");
  await guest.button("Undo helper").tap();
  await guest.says("not open to guests");
  await guest.button("Reset all").tap();
  await program.reads("speed", "4");
  await program.reads("helper", "restore.sh");
  await project.hasChanged("src/main.rs");

  const thief = await phone.newPage();
  await thief.goto(program.url.origin + new URL(address).hash);
  assert.equal(await callFrom(thief, "values", { set: {} }), 401);
  await thief.close();

  await panel.button("End sharing").click();
  await guest.says("If the sharing has ended");
  await eventually(() => assert.rejects(callFrom(guest.page, "values", { set: {} })));
  await phone.close();
});
