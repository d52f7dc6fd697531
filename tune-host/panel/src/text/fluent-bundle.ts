// Renders Fluent as the runtime's `text/fluent.rs` does. It is a script of its own, since few games need it.

import { FluentBundle, FluentNumber, FluentResource } from "@fluent/bundle";

/** The game shows a number as it was given, where a browser would group its digits. */
class PlainNumber extends FluentNumber {
  private readonly text: string;

  constructor(text: string) {
    super(Number(text), { minimumFractionDigits: text.split(".")[1]?.length ?? 0 });
    this.text = text;
  }

  override toString(): string {
    return this.text;
  }
}

/** The message `id` of `source`, in the language of `file`. `undefined` if it does not parse. */
export function format(
  file: string,
  source: string,
  id: string,
  tokens: [string, string][],
): string | undefined {
  const bundle = new FluentBundle(languageOf(file), { useIsolating: false });
  bundle.addResource(new FluentResource(source));
  const pattern = bundle.getMessage(id)?.value;
  if (!pattern) return undefined;
  const values = Object.fromEntries(tokens.map(([name, text]) => [name, argument(text)]));
  return bundle.formatPattern(pattern, values, []);
}

function argument(text: string): string | PlainNumber {
  const isNumber = text.length <= 15 && /^-?(0|[1-9]\d*)(\.\d+)?$/.test(text);
  return isNumber ? new PlainNumber(text) : text;
}

/** The one that the file's name, or else the nearest folder, stands for. */
function languageOf(file: string): string {
  const [name = "", ...folders] = file.split("/").reverse();
  const names = [...name.split(".").slice(0, -1).reverse(), ...folders.slice(0, 3)];
  const isLanguage = (tag: string): boolean =>
    /^[a-z]{2,3}(-[a-z]{4})?(-([a-z]{2}|\d{3}))?$/i.test(tag) &&
    Intl.PluralRules.supportedLocalesOf(tag).length > 0;
  return names.map((part) => part.replaceAll("_", "-")).find(isLanguage) ?? "en";
}
