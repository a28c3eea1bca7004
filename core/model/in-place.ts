// The forecast for a group that is updated in place.
import { type Baseline, baselines } from "./baselines";
import { type Forecast, type Harm, OUTCOMES } from "./codes";
import type { Found } from "./live";
import type { Plan, StoredSizes } from "./plan";
import { awaitedInVain, canOvershoot, isSentAfterUpgrade, startsWait } from "./provider-wait";
import { BOUNDS, known, LOOSEST, SIZES } from "./sizes";
import { forecastUnitChange } from "./units";
import { applyUpdate, type UpdateResult } from "./update";

const SECRET_BOUND = {
  cause: "its min or max is a secret in the state that could not be decrypted, so an edit to it cannot be ruled out",
  remedy: "run with --refresh, or let `pulumi stack export --show-secrets` run without a prompt",
};

const UPGRADE_FIRST = {
  cause: "the same update upgrades its nodes, which can take an hour, and the autoscaler can grow the group meanwhile",
  remedy: "deploy the new sizes and the new version or launch template apart, the sizes first",
};

export function forecastInPlace(plan: Plan, stored: StoredSizes | undefined, live: Found): Forecast {
  const results = baselines({ plan, stored, live }).map((baseline) => forecastFrom(baseline, plan, stored, live));
  const worst = results.reduce(worseOf);
  // A change of unit can be waived, and an update that hangs must not be.
  const result =
    worst.code === "waits-in-vain"
      ? worst
      : (forecastUnitChange(plan.counting.unit, plan.counting.weights, live) ?? worst);
  // What is known may already prove a shrink. Anything short of that has to wait for the real values.
  const unknownSizes = SIZES.filter((name) => plan.sizes[name] === "unknown" && !plan.ignored[name]);
  const isUnproven = ["keeps", "out-of-bounds", "waits-in-vain"].includes(result.code);
  if (unknownSizes.length === 0 || !isUnproven) return result;
  const isOnlyMinUnknown = unknownSizes.every((name) => name === "min");
  return isOnlyMinUnknown && isSafeWithAnyMin(plan, stored, live) ? { code: "keeps" } : { code: "deferred" };
}

/** A min cannot lower a group by itself, but an edit of it can have a stale size sent along. */
function isSafeWithAnyMin(plan: Plan, stored: StoredSizes | undefined, live: Found): boolean {
  // A wait in vain takes no node, and the update sees it in time.
  const withAnyMin = { ...plan, wait: undefined, sizes: { ...plan.sizes, min: LOOSEST.min } };
  return forecastInPlace(withAnyMin, stored, live).code === "keeps";
}

function forecastFrom(baseline: Baseline, plan: Plan, stored: StoredSizes | undefined, found: Found): Forecast {
  const live = found.sizes;
  const staysIdle = plan.action === "idle" && !hasRefreshMovedBounds(baseline, stored);
  const result = applyUpdate({ ...plan, sends: staysIdle ? "nothing" : plan.sends, baseline }, live);
  const { sent, request, size, isRefused } = result;

  const awaited = staysIdle ? undefined : awaitedInVain({ plan, stored, live: found }, baseline, result);
  if (awaited !== undefined) return { code: "waits-in-vain", size, awaited, isRefreshed: baseline.isRefreshed };
  const isHarmless = !isRefused && size >= live.desired;
  if (isHarmless && isSentAfterUpgrade({ plan, live: found }, sent.desired)) {
    return { code: "unverified", size, problem: UPGRADE_FIRST, risk: "sends-late" };
  }

  // Every update ends by reading the live size into the state, so the next one finds a difference and sends it.
  const declared = plan.ignored[plan.rules.limitingSize] ? undefined : known(plan.sizes[plan.rules.limitingSize]);
  const isArmed = declared !== undefined && declared < live.desired;
  if (isHarmless && isArmed) return { code: "armed", size: declared };
  if (isHarmless) {
    const mayHang =
      !staysIdle && canOvershoot(plan, found) && startsWait({ plan, stored, live: found }, baseline, result);
    return { code: "keeps", size, ...(mayHang && { mayHang }) };
  }

  const hasSecretBound = BOUNDS.some((name) => baseline[name] === undefined);
  const hangsOnSecret = hasSecretBound && plan.sends !== "all";
  if (hangsOnSecret && !isArmed) {
    const risk = sent.desired === undefined ? "max-too-low" : "sends-stale";
    return { code: "unverified", size, problem: SECRET_BOUND, risk, isRefreshed: baseline.isRefreshed };
  }
  return {
    code: harmOf(plan, result),
    size,
    request,
    areBoundsEdited: BOUNDS.some((name) => name in sent && sent[name] !== baseline[name]),
    isRefreshed: baseline.isRefreshed,
  };
}

function hasRefreshMovedBounds(baseline: Baseline, stored: StoredSizes | undefined): boolean {
  if (!stored || !baseline.isRefreshed) return false;
  return BOUNDS.some((name) => baseline[name] !== stored.outputs[name]);
}

function harmOf(plan: Plan, { sent, request, isRefused }: UpdateResult): Harm["code"] {
  if (isRefused) return "out-of-bounds";
  if (plan.rules.limitingSize === "max") return plan.ignored.max ? "sends-stale" : "max-too-low";
  const isClampedByTransform = plan.transform.manages && sent.desired === request.max;
  if (sent.desired === undefined || isClampedByTransform) return "max-too-low";
  return plan.ignored.desired ? "sends-stale" : "sends-desired";
}

const MILDEST_FIRST = ["safe", "armed", "unverified", "refused", "shrinks"];

/** A waiver is held against the size, so of two harmful results the lower one counts, and then the graver one. */
function worseOf(one: Forecast, other: Forecast): Forecast {
  const gravityOf = ({ code }: Forecast) => MILDEST_FIRST.indexOf(OUTCOMES[code]);
  const harmfulSize = (result: Forecast) => (gravityOf(result) > 0 ? (result.size ?? 0) : Infinity);
  if (harmfulSize(one) !== harmfulSize(other)) return harmfulSize(other) < harmfulSize(one) ? other : one;
  return gravityOf(other) > gravityOf(one) ? other : one;
}
