// What a later run would do to a stored group. It asks about a refresh, an edited bound and a pending replacement.
import { type Drop, dropBy, dropByRefresh, forLaterRuns } from "../core/model/at-rest";
import { type Forecast, OUTCOMES } from "../core/model/codes";
import type { Problem } from "../core/model/doubt";
import type { Found, Live } from "../core/model/live";
import { forecastReplacement } from "../core/model/new-group";
import { BOUNDS, clamp, known, knownSizes, mapSizes, type PlannedSizes } from "../core/model/sizes";
import { type Update, withBoundEdited } from "../core/model/update";
import { DECRYPT, type Exposure } from "./exposure";

export type Risk =
  | ({ status: "armed" | "stale" } & Drop)
  | ({ status: "unverified"; size?: undefined } & Problem)
  | { status: "none"; size?: undefined };

const SECRET = { cause: "its size is a secret in the state that could not be decrypted", remedy: DECRYPT };

const unverified = ({ cause, remedy }: Problem): Risk => ({ status: "unverified", cause, remedy });

export function riskOf(exposure: Exposure, live: Live): Risk {
  const { doubts = [] } = exposure.plan;
  if (live.status === "missing") {
    // An encrypted template may hold a node group, which AWS cannot be asked for without its name.
    const isEncrypted = doubts.some(({ problem }) => !problem);
    return isEncrypted ? unverified(SECRET) : { status: "none" };
  }
  if (live.status !== "found") return unverified(live);
  const risk = lowestDrop(exposure, live);
  if (risk) return risk;

  const doubt = doubts.find(({ least }) => least.update < live.sizes.desired);
  if (doubt) return unverified(doubt.problem ?? SECRET);
  const hangsOnSecret = doubts.length === 0 && lowestDrop(withSecretSizesAtZero(exposure), live) !== undefined;
  return hangsOnSecret ? unverified(SECRET) : { status: "none" };
}

/** A tainted group is armed whichever drop is lowest, since its next update shrinks it with no edit. */
function lowestDrop(exposure: Exposure, live: Found): Risk | undefined {
  const byReplacement = dropByReplacement(exposure, live);
  const drops = [byReplacement, dropByRefresh(forLaterRuns(exposure.plan), live.sizes), dropByEdit(exposure, live)];
  const [lowest] = drops.filter((drop) => drop !== undefined).sort((one, other) => one.size - other.size);
  return lowest && { ...lowest, status: lowest.isIgnored && !byReplacement ? "stale" : "armed" };
}

/** An edit that does no harm by itself: that of a bound, or else of any other input that has the sizes sent. */
function dropByEdit({ plan, rules, storedOutputs }: Exposure, live: Found): Drop | undefined {
  const update: Update = { ...forLaterRuns(plan), baseline: knownSizes(storedOutputs) };
  if (rules.isResentByOtherEdits) return dropBy({ ...update, sends: "all" }, live.sizes);
  const editable = BOUNDS.find((bound) => !update.ignored[bound]);
  return editable && dropBy(withBoundEdited(update, editable), live.sizes);
}

function dropByReplacement(exposure: Exposure, live: Found): Drop | undefined {
  const { code, size } = forecastTaint(exposure, live);
  if (OUTCOMES[code] !== "shrinks" || size === undefined) return undefined;
  return { size, limitedBy: exposure.plan.limitingSize, isIgnored: false };
}

/** What the next update does to a group for its taint alone. */
export function forecastTaint({ plan, isTainted }: Exposure, live: Found): Forecast {
  if (!isTainted) return { code: "keeps" };
  const start = { ...plan.replacement.start };
  if (plan.isManagedByTransform) {
    start.desired = clamp(live.sizes.desired, known(start.min) ?? 0, known(start.max) ?? Infinity);
  }
  return forecastReplacement({ ...plan, replacement: { ...plan.replacement, start } }, live);
}

/** The worst that the secrets can turn out to be. */
function withSecretSizesAtZero(exposure: Exposure): Exposure {
  const { plan, storedOutputs } = exposure;
  const atZero = (sizes: PlannedSizes) => mapSizes((name) => (sizes[name] === "unknown" ? 0 : sizes[name]));
  const start = atZero(plan.replacement.start as PlannedSizes);
  return {
    ...exposure,
    plan: { ...plan, sizes: atZero(plan.sizes), replacement: { ...plan.replacement, start } },
    storedOutputs: atZero(storedOutputs),
  };
}
