import "./TextEditor.css";
import type { TargetedKeyboardEvent, VNode } from "preact";
import { useLayoutEffect, useRef } from "preact/hooks";
import { Remarks } from "../list/Remarks";
import { reset } from "../state/commands";
import { goToCode, isWide, showsCode } from "../state/places";
import { partsById } from "../state/rows";
import { afterDeliveries, discardTyped } from "../state/typing";
import type { Cell } from "../state/values";
import { Button } from "../widgets/Button";
import { useDraft } from "./draft";
import { editingId } from "./editing";
import { isFluent } from "./fluent";
import { Preview } from "./Preview";
import { TokenList } from "./TokenList";
import { lacksText, rendered, SEPARATOR, tokenFor } from "./template";

/** The writer's editor for one string. It stands in place of the list. */
export function TextEditor({ cell }: { cell: Cell }): VNode {
  const value = cell.reported.value;
  const { name, file, catalog, doc } = value;
  const tokens = value.text?.tokens ?? null;
  const draft = useDraft(cell);
  const { variants } = draft;
  const several = variants.length > 1;
  const root = useRef<HTMLElement>(null);

  // It starts at the variant that the game showed last.
  const isOnScreen = (variant: string): boolean =>
    rendered(value, variant) === value.text?.lines[0];
  const current = useRef(Math.max(0, variants.findIndex(isOnScreen)));
  /** Where the caret goes after the next render. */
  const caret = useRef<number | null>(Number.MAX_SAFE_INTEGER);
  const field = (): HTMLTextAreaElement | undefined => {
    const fields = root.current?.querySelectorAll("textarea");
    return fields?.[Math.min(current.current, fields.length - 1)];
  };
  // A change from elsewhere can move the variant that is being written, and the caret goes along.
  const written = caret.current === null && field()?.matches(":focus") ? field() : undefined;
  if (written && variants[current.current] !== written.value && variants.includes(written.value)) {
    current.current = variants.indexOf(written.value);
    caret.current = written.selectionStart;
  }
  useLayoutEffect(() => {
    if (caret.current === null) return;
    const at = Math.min(caret.current, field()?.value.length ?? 0);
    caret.current = null;
    field()?.focus();
    field()?.setSelectionRange(at, at);
  });

  const write = (at: number, text: string): void =>
    draft.type(variants.with(at, text.replaceAll(SEPARATOR, "")));
  const insert = (tokenName: string): void => {
    const token = tokenFor(value, tokenName);
    const { value: text = "", selectionStart = 0, selectionEnd = 0 } = field() ?? {};
    caret.current = selectionStart + token.length;
    const at = Math.min(current.current, variants.length - 1);
    write(at, text.slice(0, selectionStart) + token + text.slice(selectionEnd));
  };
  const add = (): void => {
    current.current = variants.length;
    caret.current = 0;
    draft.add();
  };
  const remove = (at: number): void => {
    caret.current = Number.MAX_SAFE_INTEGER;
    draft.commit(variants.toSpliced(at, 1));
  };
  const close = (): void => {
    const page = root.current?.ownerDocument;
    editingId.value = "";
    const row = partsById.value.get(cell.id)?.row;
    if (row && showsCode.value && !isWide.value) {
      goToCode(row);
      return;
    }
    // The list is shown again by the next frame.
    page?.defaultView?.requestAnimationFrame(() => {
      const opener = page.querySelector<HTMLElement>(`[data-opens="${cell.id}"]`);
      (opener ?? page.querySelector<HTMLElement>("[type=search]"))?.focus();
    });
  };
  const onKeyDown = (event: TargetedKeyboardEvent<HTMLElement>): void => {
    if (event.isComposing) return;
    if (event.key === "Escape") close();
    if (event.key === "Enter" && !event.shiftKey && event.target === field()) {
      event.preventDefault();
      // Leaving the field commits it, and frees the keys for the panel's own use.
      root.current?.focus();
    }
  };

  return (
    <main
      ref={root}
      class="text-editor"
      tabIndex={-1}
      aria-label={`Editor for ${name}`}
      onKeyDown={onKeyDown}
      // A button must leave the caret where it is, and the layout still until the click ends.
      onMouseDown={(event) => (event.target as Element).closest("button") && event.preventDefault()}
    >
      <div class="top">
        <Button icon="chevron" label="Back to the list" class="back" onClick={close} />
        <div class="title">
          <h2>{name}</h2>
          <span class="clipped muted">{file}</span>
        </div>
        {value.state !== "source" && (
          <Button
            icon="reset"
            look="filled"
            title="Go back to the text in the file"
            onClick={() => {
              caret.current = Number.MAX_SAFE_INTEGER;
              draft.commit();
              reset([cell]);
              // Text that a broken file refuses would otherwise be sent once that is mended.
              void afterDeliveries().then(() => cell.typed.peek()?.waiting && discardTyped(cell));
            }}
          >
            Reset
          </Button>
        )}
      </div>
      <div class="sheet">
        {doc && <p class="doc">{doc}</p>}
        {catalog && lacksText(value) && (
          <p class="absent">The game asked for this text, and the file does not have it yet.</p>
        )}
        <Remarks cell={cell} />
        {variants.map((variant, at) => {
          const label = several ? `${name} variant ${at + 1}` : name;
          return (
            <div key={at} class="variant">
              <div class="entry">
                <textarea
                  class="field"
                  aria-label={label}
                  placeholder={at === 0 ? "Write the text" : "Write another way to say it"}
                  data-typing={draft.typing}
                  dir="auto"
                  value={variant}
                  onInput={(event) => write(at, event.currentTarget.value)}
                  onFocus={() => (current.current = at)}
                  onBlur={({ relatedTarget }) =>
                    (relatedTarget as Element | null)?.matches(".variant textarea")
                      ? draft.moveOn()
                      : draft.commit()
                  }
                />
                {several && (
                  <Button
                    icon="trash"
                    label={`Remove variant ${at + 1}`}
                    onClick={() => remove(at)}
                  />
                )}
              </div>
              <Preview
                template={variant}
                value={value}
                label={`Preview of ${label}`}
                onFix={(fixed) => draft.commit(variants.with(at, fixed))}
              />
            </div>
          );
        })}
        {catalog && !isFluent(value) && variants.at(-1) !== "" && (
          <div class="adding">
            <Button icon="plus" look="filled" onClick={add}>
              Add a variant
            </Button>
            <span class="muted">The game picks one each time.</span>
          </div>
        )}
        <TokenList tokens={tokens} onInsert={insert} />
      </div>
    </main>
  );
}
