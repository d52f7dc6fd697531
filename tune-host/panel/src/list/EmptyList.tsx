import type { VNode } from "preact";
import { token } from "../api/client";
import { counted } from "../state/notice";
import { hasSource } from "../state/role";
import { capturedOnly, capturing, connection } from "../state/session";
import { cells } from "../state/values";
import { clearFilters, filtering, matchingRows, showsCapture } from "../state/view";
import { Button } from "../widgets/Button";

/** Says why there is no row, and what to do about it. */
export function EmptyList(): VNode | null {
  if (!token) {
    return (
      <div class="empty">
        <h2>This address has no token</h2>
        <p>
          Open the whole address that the program printed, or run <code>cargo tune open</code>.
        </p>
      </div>
    );
  }
  if (showsCapture.value && filtering.value && matchingRows.value.length > 0) {
    return (
      <div class="empty">
        <h2>No match in the capture</h2>
        <Button look="filled" onClick={() => (capturedOnly.value = false)}>
          Show {counted(matchingRows.value.length, "value")} outside it
        </Button>
      </div>
    );
  }
  if (cells.value.length > 0) {
    const isCapture = showsCapture.value && !filtering.value;
    return (
      <div class="empty">
        <h2>{isCapture ? "Nothing new was read" : "No value matches"}</h2>
        {isCapture && capturing.value && (
          <p>Do something in the program. The values that only it reads appear here.</p>
        )}
        <Button look="filled" onClick={clearFilters}>
          Clear the filters
        </Button>
      </div>
    );
  }
  if (connection.value !== "live") return null;
  return (
    <div class="empty">
      <h2>Nothing to tune yet</h2>
      {hasSource.value && (
        <p>
          Wrap a literal, as in <code>tune!(4.0)</code>, and run the program again.
        </p>
      )}
    </div>
  );
}
