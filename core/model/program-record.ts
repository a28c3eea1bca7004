// What the program said at the last update. A stored input holds the live size once that has been sent or refreshed, so
// keepLiveSize() keeps this record in ignoreChanges, where an entry that matches no input is stored and makes no diff.

/** A size is absent where it is a secret, or where no update has recorded it. */
export interface Said {
  desired?: number | "omitted";
  max?: number;
  /** What the desired size was before a lowering that still waits for its waiver. */
  loweredFrom?: number;
}

export interface ProgramRecord {
  latest: Said;
  /** What an update has changed `latest` from. The engine stores the record even when that update fails halfway. */
  earlier: Said;
}

const PREFIXES = {
  latest: { desired: "capacityGuardDesired_", max: "capacityGuardMax_", loweredFrom: "capacityGuardLoweredFrom_" },
  earlier: {
    desired: "capacityGuardEarlierDesired_",
    max: "capacityGuardEarlierMax_",
    loweredFrom: "capacityGuardEarlierLoweredFrom_",
  },
};

export function readRecord(ignoreChanges: string[]): ProgramRecord {
  const textAfter = (prefix: string) => ignoreChanges.find((entry) => entry.startsWith(prefix))?.slice(prefix.length);
  const numberOf = (text = "") => (/^\d+$/.test(text) ? Number(text) : undefined);
  function read(prefixes: Record<keyof Said, string>): Said {
    const desired = textAfter(prefixes.desired);
    return {
      desired: desired === "omitted" ? desired : numberOf(desired),
      max: numberOf(textAfter(prefixes.max)),
      loweredFrom: numberOf(textAfter(prefixes.loweredFrom)),
    };
  }
  return { latest: read(PREFIXES.latest), earlier: read(PREFIXES.earlier) };
}

/** keepLiveSize() writes an entry for the desired size in every run, even where it has no number to put there. */
export const hasRecord = (ignoreChanges: string[]): boolean =>
  ignoreChanges.some((entry) => entry.startsWith(PREFIXES.latest.desired));

export function recordEntries({ latest, earlier }: ProgramRecord): string[] {
  const entries = latest.desired === undefined ? [`${PREFIXES.latest.desired}hidden`] : [];
  for (const name of ["desired", "max", "loweredFrom"] as const) {
    // Nothing is kept of a size that has become a secret.
    if (latest[name === "max" ? "max" : "desired"] === undefined) continue;
    if (latest[name] !== undefined) entries.push(`${PREFIXES.latest[name]}${latest[name]}`);
    const hasChanged = earlier[name] !== undefined && earlier[name] !== latest[name];
    if (hasChanged) entries.push(`${PREFIXES.earlier[name]}${earlier[name]}`);
  }
  return entries;
}

/** What the program said at the last update that went through. */
export function lastApplied({ latest, earlier }: ProgramRecord, hasFailed: boolean): Said {
  if (!hasFailed) return latest;
  return {
    desired: earlier.desired ?? latest.desired,
    max: earlier.max ?? latest.max,
    loweredFrom: earlier.loweredFrom ?? latest.loweredFrom,
  };
}

/** The desired size that the program had, if `size` is a lowering that has yet to be applied. */
export function loweredFrom(said: Said, size: unknown): number | undefined {
  const highest = Math.max(said.loweredFrom ?? 0, typeof said.desired === "number" ? said.desired : 0);
  return typeof size === "number" && size < highest ? highest : undefined;
}

/** To state a size for the first time is to raise it. */
export const isRaised = ({ desired }: Said, size: number): boolean =>
  desired === "omitted" || size > (desired ?? Infinity);
