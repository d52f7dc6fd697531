import { existsSync } from "node:fs";
import { delimiter, join } from "node:path";
import { chromium, firefox } from "playwright-core";

/** The program that `variable` names, or the first of `names` on PATH. */
function find(variable, ...names) {
  const folders = process.env.PATH.split(delimiter);
  const onPath = names.flatMap((name) => folders.map((folder) => join(folder, name)));
  const path = process.env[variable] ?? onPath.find(existsSync);
  if (!path) throw new Error(`Put ${names[0]} on PATH, or set ${variable} to a browser.`);
  return path;
}

export function launchChromium(options = {}) {
  return chromium.launch({ executablePath: find("CHROMIUM", "chromium"), ...options });
}

/** The channel drives an ordinary Firefox, through WebDriver BiDi. */
export function launchFirefox() {
  const executablePath = find("FIREFOX", "firefox-esr", "firefox");
  return firefox.launch({ channel: "moz-firefox", executablePath });
}
