// What the program said at the last update. A stored input holds the live size once that has been sent or refreshed, so
// keepLiveSize() keeps this record in ignoreChanges, where an entry that matches no input is stored and makes no diff.

/** A size is absent where it is a secret, or where no update has recorded it. */
export interface Said {
  desired?: number | "omitted";
  max?: number;
}

export interface ProgramRecord {
  latest: Said;
  /** What an update has changed `latest` from. The engine stores the record even when that update fails halfway. */
  earlier: Said;
}

const PREFIXES = {
  latest: { desired: "capacityGuardDesired_", max: "capacityGuardMax_" },
  earlier: { desired: "capacityGuardEarlierDesired_", max: "capacityGuardEarlierMax_" },
};

export function readRecord(ignoreChanges: string[]): ProgramRecord {
  const textAfter = (prefix: string) => ignoreChanges.find((entry) => entry.startsWith(prefix))?.slice(prefix.length);
  const numberOf = (text = "") => (/^\d+$/.test(text) ? Number(text) : undefined);
  function read(prefixes: Record<keyof Said, string>): Said {
    const desired = textAfter(prefixes.desired);
    return {
      desired: desired === "omitted" ? desired : numberOf(desired),
      max: numberOf(textAfter(prefixes.max)),
    };
  }
  return { latest: read(PREFIXES.latest), earlier: read(PREFIXES.earlier) };
}

/** keepLiveSize() writes an entry for the desired size in every run, even where it has no number to put there. */
export const hasRecord = (ignoreChanges: string[]): boolean =>
  ignoreChanges.some((entry) => entry.startsWith(PREFIXES.latest.desired));

const HIDDEN = `${PREFIXES.latest.desired}hidden`;

/** The engine shows a policy no sign that an ignored size has become a secret, but the record does. */
export const hidesDesiredSize = (ignoreChanges: string[]): boolean => ignoreChanges.includes(HIDDEN);

export function recordEntries({ latest, earlier }: ProgramRecord): string[] {
  const entries = latest.desired === undefined ? [HIDDEN] : [];
  for (const name of ["desired", "max"] as const) {
    // Nothing is kept of a size that has become a secret.
    if (latest[name] === undefined) continue;
    entries.push(`${PREFIXES.latest[name]}${latest[name]}`);
    const hasChanged = earlier[name] !== undefined && earlier[name] !== latest[name];
    if (hasChanged) entries.push(`${PREFIXES.earlier[name]}${earlier[name]}`);
  }
  return entries;
}

/** What the program said at the last update that went through. One that has failed may still have set the live size. */
export function lastApplied({ latest, earlier }: ProgramRecord, hasFailed: boolean, liveSize?: number): Said {
  if (!hasFailed) return latest;
  const isSizeApplied = liveSize !== undefined && liveSize === latest.desired;
  return {
    desired: isSizeApplied ? latest.desired : (earlier.desired ?? latest.desired),
    max: earlier.max ?? latest.max,
  };
}
