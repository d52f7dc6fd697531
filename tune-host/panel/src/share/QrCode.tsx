import type { VNode } from "preact";

/** The blank border that a camera needs, in dots. */
const MARGIN = 4;

/** It is black on white in any theme. */
export function QrCode({ rows }: { rows: readonly string[] }): VNode {
  const dots = rows.flatMap((row, y) =>
    Array.from(row, (dot, x) => (dot === "1" ? `M${x + MARGIN} ${y + MARGIN}h1v1h-1z` : "")),
  );
  const size = rows.length + 2 * MARGIN;
  return (
    <svg class="qr-code" viewBox={`0 0 ${size} ${size}`} role="img" aria-label="QR code">
      <path d={`M0 0h${size}v${size}H0z`} fill="white" />
      <path d={dots.join("")} fill="black" />
    </svg>
  );
}
