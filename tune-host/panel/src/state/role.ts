// Whose panel this is. The host refuses what a role may not do, and the page does not offer it.

import { computed } from "@preact/signals";
import type { Role } from "../api/types";
import { keptInTab } from "./preferences";

/** It is kept, so that a reload shows no control that is about to go. */
export const role = keptInTab<Role>("role", "owner");

/** A pack and a guest have no code, no diff and no Apply. */
export const hasSource = computed(() => role.value === "owner");
/** A guest also has no presets, and cannot pin or share. */
export const isGuest = computed(() => role.value === "guest");
