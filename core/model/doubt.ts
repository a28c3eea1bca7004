// What cannot be worked out, and how far that could lower a group.

/** Why something cannot be worked out, and what would let it be. */
export interface Problem {
  cause: string;
  remedy: string;
  /** AWS would reject the change for the same cause. */
  isRefused?: boolean;
  /** It is a value that only a preview does not know. The update will, and can be judged on it. */
  isKnownInUpdate?: boolean;
  /** Other credentials may get past it. */
  isAboutCredentials?: boolean;
}

/** Something that is not known. Whatever it turns out to be, it leaves the group no lower than `least`. */
export interface Doubt {
  least: Record<"update" | "replace", number>;
  /** A doubt without a problem is a preview's, and `up` will know the value. */
  problem?: Problem;
}

export const ANY_SIZE: Doubt["least"] = { update: 0, replace: 0 };

/** `stateError` is why the stored state could not be used. */
export const withoutState = (stateError: string): Problem => ({
  cause: `the stored state could not be used: ${stateError}`,
  remedy: "make `pulumi stack export` give this stack's state where Pulumi runs, and run again",
});

/** The two ways in which an update gets what its preview has seen. */
export const PREVIEW_FIRST =
  "run `pulumi up` without --skip-preview (in the Automation API, call preview() and then up() from one process, with " +
  "the same options and no edit between)";

/** Where the CLI's process cannot be seen, as on Windows, an update cannot tell its own preview from an earlier one. */
export const NO_HANDOVER: Problem = {
  cause: "on this system an update is not told what its preview saw",
  remedy: "set PULUMI_OPTION_REPLACE to its URN, which shows the update the program's own values",
};

export const REPLACE_BY_FLAG = "pass its URN to --replace, which shows the update the program's own values";

/** Says why an update cannot go by its own preview. */
export const changedSincePreview = (changes: string[]): string =>
  `${changes.join(" and ")} changed between the preview and the update`;

/** For a replacement whose start the update's own preview has not handed over. A plain `pulumi up` would only do the same again. */
export function unpreviewedStart(changes: string[], isPlainUp: boolean): Problem {
  const why = changes.length > 0 ? changedSincePreview(changes) : "the preview did not pass them on to this update";
  return {
    cause: `it is being replaced, only a preview shows the ignored values with which the new one starts, and ${why}`,
    remedy: isPlainUp
      ? REPLACE_BY_FLAG
      : `call preview() again and then up(), with no change between, or ${REPLACE_BY_FLAG}`,
  };
}
