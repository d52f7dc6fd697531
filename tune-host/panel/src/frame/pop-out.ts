import { render, type VNode } from "preact";
import { reasonOf } from "../api/client";
import { announce } from "../state/notice";
import { poppedOut } from "../state/session";

export const canPopOut = "documentPictureInPicture" in window;

/** Draws `panel` in a window that stays on top of the game, until the user closes it. */
export async function popOut(panel: VNode): Promise<void> {
  const view = await window.documentPictureInPicture
    .requestWindow({ width: 340, height: 560 })
    .catch((error) => announce(`The browser opened no window: ${reasonOf(error)}`, "failed"));
  if (!view) return;

  const page = view.document;
  const link = page.createElement("link");
  link.rel = "stylesheet";
  link.href = new URL("panel.css", location.href).href;
  page.documentElement.lang = "en";
  page.head.append(link);
  poppedOut.value = view;
  render(panel, page.body);
  view.addEventListener("pagehide", () => {
    render(null, page.body);
    poppedOut.value = null;
  });
}
