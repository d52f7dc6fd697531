import "./Plain.css";
import type { VNode } from "preact";
import type { Value } from "../api/types";
import { swatchOf } from "../colors/palette";
import { readable } from "../text/template";

/** One plain form of a value, to be read. A named colour has its swatch before it. */
export function Plain({ value, plain }: { value: Value; plain: string }): VNode {
  const color = swatchOf(value, plain);
  return (
    <>
      {color && <i class="swatch sample" style={{ "--color": color }} />}
      {readable(plain)}
    </>
  );
}
