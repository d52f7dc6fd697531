import "./CodeView.css";
import type { VNode } from "preact";
import { useLayoutEffect } from "preact/hooks";
import { RankBar } from "../search/RankBar";
import { chosenFunction, shownFile } from "../state/places";
import { PlaceBar, ValueBar } from "./CodeBars";
import { CodeText } from "./CodeText";
import { followListing, listing, listingError } from "./listing";

/** A file or a function as source, in which every value is a control. */
export function CodeView({ isAlone }: { isAlone: boolean }): VNode {
  useLayoutEffect(followListing, []);
  const current = listing.value?.file === shownFile.value ? listing.value : null;
  return (
    <section class="code" role={isAlone ? "main" : undefined} aria-label="Code">
      <PlaceBar listing={current} />
      {listingError.value && <p class="trouble">{listingError.value}</p>}
      {current ? (
        <CodeText key={`${current.file} ${chosenFunction.value}`} listing={current} />
      ) : (
        <div class="spacer" />
      )}
      <RankBar />
      <ValueBar />
    </section>
  );
}
