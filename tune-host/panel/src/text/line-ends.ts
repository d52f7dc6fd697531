/** `typed` with the line ends of `source`. A text area turns every one into a line feed. */
export function withLineEndsOf(source: string, typed: string): string {
  return source.includes("\r\n") ? typed.replace(/\r?\n/g, "\r\n") : typed;
}
