// The ways in which a group keeps its count and yet loses capacity. Each rule gives a dip, or nothing.
import { at, type Props, UNKNOWN } from "./values";

/** `left` is the capacity at the lowest point, counted in the nodes that the group has now. */
export type Dip = { left: number } & (
  | { cause: "smaller-size"; from: string; to: string; count: number; matchingCount: number }
  | { cause: "instance-refresh" | "upgrade" | "new-cluster" }
);

/** What an update does to a group's nodes. A part that it does not do is left out. */
export interface NodeEdit {
  types?: { before: unknown[]; after: unknown[] };
  refresh?: { preferences: unknown };
  upgrade?: { updateConfig: unknown };
  joinsNewCluster?: true;
}

/** The group goes from `live` nodes to `count`. */
export function dipsOf(edit: NodeEdit, live: number, count: number): Dip[] {
  if (live === 0) return [];
  const dips = [
    edit.types && smallerSize(live, edit.types.before, count, edit.types.after),
    edit.refresh && instanceRefresh(live, edit.refresh.preferences),
    edit.upgrade && upgrade(live, edit.upgrade.updateConfig),
    edit.joinsNewCluster && ifDeep(live, { cause: "new-cluster", left: 0 }),
  ];
  return dips.filter((dip) => dip !== undefined);
}

const ifDeep = (live: number, dip: Dip): Dip | undefined => (dip.left * 3 < live * 2 ? dip : undefined);

/** AWS's normalisation factors. */
const FACTORS = new Map(Object.entries({ nano: 0.25, micro: 0.5, small: 1, medium: 2, large: 4, xlarge: 8 }));

function factorOf(type: string): number | undefined {
  const [, multiple, size = ""] = /^[\w-]+\.(\d*)([a-z]+)$/.exec(type) ?? [];
  const factor = FACTORS.get(size);
  return factor && factor * Number(multiple || 1);
}

function smallestOf(types: unknown[]): { type: string; factor: number } | undefined {
  if (types.includes(UNKNOWN)) return undefined;
  const sized = types.map(String).flatMap((type) => {
    const factor = factorOf(type);
    return factor ? [{ type, factor }] : [];
  });
  return sized.sort((one, other) => one.factor - other.factor)[0];
}

/** The group goes from `live` nodes of the types `before` to `count` nodes of the types `after`. */
export function smallerSize(live: number, before: unknown[], count: number, after: unknown[]): Dip | undefined {
  const from = smallestOf(before);
  const to = smallestOf(after);
  if (!from || !to) return undefined;
  const left = (count * to.factor) / from.factor;
  const matchingCount = Math.ceil((live * from.factor) / to.factor);
  return ifDeep(live, { cause: "smaller-size", left, from: from.type, to: to.type, count, matchingCount });
}

/** `preferences` has the healthy percentages that apply to the refresh. */
export function instanceRefresh(live: number, preferences: unknown): Dip | undefined {
  const least = at(preferences, "minHealthyPercentage") ?? 90;
  const most = at(preferences, "maxHealthyPercentage") ?? 100;
  if (typeof least !== "number" || typeof most !== "number" || least >= 100) return undefined;
  const promised = Math.ceil((live * least) / 100);
  // With no room to launch first, AWS breaks its promise by one instance.
  const left = most > 100 ? promised : Math.min(promised, live - 1);
  return ifDeep(live, { cause: "instance-refresh", left });
}

const MOST_UNAVAILABLE = 100;

export function upgrade(live: number, updateConfig: unknown): Dip | undefined {
  const { updateStrategy, maxUnavailable, maxUnavailablePercentage } = (updateConfig ?? {}) as Props;
  if (updateStrategy !== "MINIMAL") return undefined;
  const byShare = typeof maxUnavailablePercentage === "number" ? Math.ceil((live * maxUnavailablePercentage) / 100) : 0;
  const byCount = typeof maxUnavailable === "number" ? maxUnavailable : 0;
  const unavailable = Math.min(byShare || byCount || 1, MOST_UNAVAILABLE, live);
  return ifDeep(live, { cause: "upgrade", left: live - unavailable });
}
