// What an update in place sends, and what AWS makes of it. The pack, the audit and the transform all ask here.
import { clamp, fits, known, type PlannedSizes, type SizeName, SIZES, type Sizes } from "./sizes";

/** Which sizes a provider sends: none, those that changed, all if any changed, or all whatever changed. */
export type Sends = "nothing" | "changed" | "all-if-any" | "all";

/** What a provider puts in the place of an ignored size. */
export type IgnoredFrom = "stored-output" | "old-input";

export interface Update {
  sends: Sends;
  ignoredFrom: IgnoredFrom;
  /** As the engine passes them to the provider: an ignored size holds the old input. */
  sizes: PlannedSizes;
  ignored: Record<SizeName, boolean>;
  /** The outputs in the engine's state, with which the provider compares. One that is absent counts as changed. */
  baseline: Partial<Sizes>;
}

export interface UpdateResult {
  sent: Partial<Sizes>;
  /** The sizes that are sent, with the live ones in the place of the rest. */
  request: Sizes;
  isRefused: boolean;
  /** The size that the group is left with. If AWS refuses the update, the lowest that it was asked for. */
  size: number;
}

export function applyUpdate(update: Update, live: Sizes): UpdateResult {
  const sent = sizesSent(update);
  if (Object.keys(sent).length === 0) return { sent, request: live, isRefused: false, size: live.desired };

  const min = sent.min ?? live.min;
  const max = sent.max ?? live.max;
  // Without a desired size, AWS moves the group to the nearest size inside the new bounds.
  const desired = sent.desired ?? clamp(live.desired, min, max);
  const request = { min, max, desired };
  return { sent, request, isRefused: !fits(request), size: Math.min(desired, max) };
}

export function sizesSent({ sends, ignoredFrom, sizes, ignored, baseline }: Update): Partial<Sizes> {
  const stated: Partial<Sizes> = {};
  const changed: Partial<Sizes> = {};
  for (const name of SIZES) {
    const isFromState = ignored[name] && ignoredFrom === "stored-output";
    const size = isFromState ? baseline[name] : known(sizes[name]);
    if (size === undefined) continue;
    stated[name] = size;
    if (size !== baseline[name]) changed[name] = size;
  }
  switch (sends) {
    case "nothing":
      return {};
    case "changed":
      return changed;
    case "all-if-any":
      return Object.keys(changed).length > 0 ? stated : {};
    case "all":
      return stated;
  }
}
