import type { Value } from "../api/types";

type Place = Pick<Value, "file" | "line" | "column">;

export const EDITORS: Record<string, string> = {
  vscode: "VS Code",
  vscodium: "VSCodium",
  cursor: "Cursor",
  zed: "Zed",
  rustrover: "RustRover",
  idea: "IntelliJ IDEA",
};

/** The address that makes an editor, named by its URL scheme, open a place. */
export function editorLink(editor: string, root: string, { file, line, column }: Place): string {
  const scheme = Object.hasOwn(EDITORS, editor) ? editor : "vscode";
  const absolute = /^([a-z]:)?\//i.test(file) ? file : `${root}/${file}`;
  const path = absolute
    .split("/")
    .map(encodeURIComponent)
    .join("/")
    .replace(/^(\w)%3A/, "$1:");
  if (scheme === "rustrover" || scheme === "idea")
    return `${scheme}://open?file=${path}&line=${line}`;
  return `${scheme}://file/${path.replace(/^\//, "")}:${line}:${column}`;
}
