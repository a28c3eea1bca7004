// The size that AWS will end up with. docs/how-it-decides.md has the rules.
import { type Baseline, baselines } from "./baselines";
import { type Forecast, isHarm, OUTCOMES } from "./codes";
import {
  ANY_SIZE,
  type Doubt,
  type Found,
  known,
  type Live,
  type Plan,
  type SizeName,
  SIZES,
  type Sizes,
  type StoredSizes,
} from "./plan";

/** Stands in for a group that could not be read: a plan that leaves this one whole leaves any group whole. */
const ENDLESS: Found = { kind: "found", sizes: { min: 0, max: Infinity, desired: Infinity } };

const NOT_A_NUMBER = { cause: "a size is not a number", remedy: "give whole numbers" };
const HIDDEN_START = {
  cause: "it is being replaced, and only a preview shows the program's value of an ignored size, at which it starts",
  remedy:
    "run `pulumi up` without --skip-preview, or pass the group's URN to --replace (in the Automation API, replace), " +
    "which shows the pack that value",
};
const UNKNOWN_START = {
  cause: "it is being replaced, and the ignored size at which it starts is left out or not known yet",
  remedy: "give that size a plain value in the program, no lower than the live one",
};
const SECRET_BOUND = {
  cause: "its min or max is a secret in the state that could not be decrypted, so an edit to it cannot be ruled out",
  remedy: "run with --refresh, or let `pulumi stack export --show-secrets` run without a prompt",
};

export function forecast(plan: Plan, stored: StoredSizes | undefined, live: Live): Forecast {
  if (plan.action === "left-out") return { code: "left-out" };
  if (plan.action === "none-or-update" && live.kind === "found") {
    const isHarmless = OUTCOMES[forecast({ ...plan, action: "update" }, stored, live).code] === "safe";
    return { code: isHarmless ? "keeps" : "may-be-updated", size: live.sizes.desired };
  }
  if (plan.action === "none-or-update") return forecast({ ...plan, action: "none" }, stored, live);
  if (live.kind === "other-account") return { code: "unverified", size: 0, problem: live };
  const problems = plan.action === "none" ? [] : (plan.doubts ?? []).flatMap(({ problem }) => problem ?? []);
  const [problem = problems[0]] = problems.filter(({ refusal }) => refusal);
  if (problem?.refusal) return { code: "unverified", size: 0, problem };
  if (live.kind === "missing") return problem && stored ? { code: "nothing-to-check", problem } : { code: "absent" };

  const found = live.kind === "found" ? live : { ...ENDLESS, unit: stored?.unit };
  const result = settled(plan, against(plan, stored, found), found.sizes.desired);
  if (live.kind === "found") return result;
  if (result.code === "unverified") return { ...result, problem: live };
  return isHarm(result)
    ? { code: "unverified", size: result.size, problem: live, risk: result.code }
    : { ...result, size: undefined };
}

/** What is not known stands in the way only where it could lower the size. */
function settled({ action, doubts, canDefer }: Plan, result: Forecast, live: number): Forecast {
  const isDeferred = result.code === "deferred";
  if (action === "none" || !(isDeferred || result.code === "keeps" || result.code === "may-be-replaced")) return result;
  const leastOf = ({ least }: Doubt) => least[action === "replace" ? action : "update"];
  const harmful = (doubts ?? (isDeferred ? [{ least: ANY_SIZE }] : [])).filter((doubt) => leastOf(doubt) < live);
  if (harmful.length === 0) return isDeferred ? { code: "keeps" } : result;
  const problem = harmful.find((doubt) => doubt.problem)?.problem;
  if (canDefer && !problem) return { code: "deferred" };
  return { code: "unverified", size: Math.min(...harmful.map(leastOf)), problem: problem ?? NOT_A_NUMBER };
}

function against(plan: Plan, stored: StoredSizes | undefined, live: Found): Forecast {
  if (plan.action === "none") return { code: "keeps", size: live.sizes.desired };
  if (plan.action === "replace") return replacement(plan, live);
  const inPlace = unitChange(plan.unit, live) ?? worstOf(baselines(plan, stored, live).map(update(plan, stored, live)));
  // What is known may already prove a shrink. Anything short of that has to wait for the real values.
  const unknown = SIZES.some((name) => plan.sizes[name] === "unknown" && !plan.ignored[name]);
  if (unknown && ["keeps", "out-of-bounds"].includes(inPlace.code)) return { code: "deferred" };
  const doubtful = plan.action === "update-or-replace" && OUTCOMES[replacement(plan, live).code] !== "safe";
  return inPlace.code === "keeps" && doubtful ? { ...inPlace, code: "may-be-replaced" } : inPlace;
}

function unitChange(unit: string | undefined, live: Found): Forecast | undefined {
  if (unit === "unknown") return { code: "deferred" };
  const changes = unit !== undefined && unit !== (live.unit ?? "units") && live.sizes.desired > 0;
  return changes ? { code: "unit-changes", size: 0 } : undefined;
}

function replacement(plan: Plan, live: Found): Forecast {
  const { order, start } = plan.replacement;
  const now = live.sizes.desired;
  if (plan.lever === "max") return newBounds(plan, now);
  if (order === "retained") return { code: "retained", size: now };
  if (order !== "create-first" && now > 0) return { code: order, size: 0 };
  const unit = unitChange(plan.unit ?? "units", live);
  if (unit) return unit;

  const number = (name: SizeName) => (typeof start[name] === "number" ? start[name] : undefined);
  const [min, max] = [number("min") ?? 0, number("max") ?? Infinity];
  const source = start.desired === undefined ? "min" : "desired";
  const desired = number(source) ?? min;
  if (min >= now && typeof start[source] === "string") return { code: "keeps" };
  if (start[source] === "hidden")
    return { code: "unverified", size: min, problem: HIDDEN_START, risk: "starts-unseen" };
  // `up` will not be shown an ignored size either, so there is nothing to defer to.
  if (start[source] === "unknown") {
    return plan.ignored[source]
      ? { code: "unverified", size: min, problem: UNKNOWN_START, risk: "starts-unseen" }
      : { code: "deferred" };
  }
  if (!fits({ min, max, desired })) return { code: "out-of-bounds", size: desired, request: { min, max, desired } };
  return { code: desired < now ? "starts-smaller" : "keeps", size: desired };
}

/** Bounds that are created move what is already there. */
function newBounds({ replacement: { start }, ignored }: Plan, now: number): Forecast {
  const [min, max] = [Number(start.min) || 0, start.max];
  if (max === "hidden") return { code: "unverified", size: min, problem: HIDDEN_START, risk: "starts-unseen" };
  if (typeof max !== "number")
    return ignored.max ? { code: "unverified", size: min, problem: UNKNOWN_START } : { code: "deferred" };
  const request = { min, max, desired: Math.min(Math.max(now, min), max) };
  if (!fits(request)) return { code: "out-of-bounds", size: max, request };
  return { code: max < now ? "max-too-low" : "keeps", size: request.desired };
}

const update = (plan: Plan, stored: StoredSizes | undefined, { sizes: live }: Found) => {
  return (baseline: Baseline): Forecast => {
    const moved = stored && (baseline.min !== stored.outputs.min || baseline.max !== stored.outputs.max);
    const sent = plan.action === "idle" && !(baseline.refreshed && moved) ? {} : sentSizes(plan, baseline);
    const boundsEdited = (["min", "max"] as const).some((name) => name in sent && sent[name] !== baseline[name]);
    const { min, max } = { ...live, ...sent };
    // A request without a desired size has AWS move the group to the nearest size inside the new bounds.
    const request = { min, max, desired: sent.desired ?? Math.min(Math.max(live.desired, min), max) };
    const size = Math.min(request.desired, max);
    const declared = plan.ignored[plan.lever] ? undefined : known(plan.sizes[plan.lever]);
    const armed = declared !== undefined && declared < live.desired;

    // Every update ends by reading the live size into the state, so the next one finds a difference and sends it.
    if (fits(request) && size >= live.desired)
      return armed ? { code: "armed", size: declared } : { code: "keeps", size };
    if (!armed && plan.sends !== "all" && (baseline.min === undefined || baseline.max === undefined)) {
      return {
        code: "unverified",
        size,
        problem: SECRET_BOUND,
        risk: sent.desired === undefined ? "max-too-low" : "sends-stale",
      };
    }
    const isClamped = sent.desired === undefined || (plan.isKept && sent.desired === max);
    const isStale = plan.ignored[plan.lever] && (!isClamped || plan.lever === "max");
    const cause = isStale ? "sends-stale" : isClamped ? "max-too-low" : "sends-desired";
    return {
      code: fits(request) ? cause : "out-of-bounds",
      size,
      request,
      boundsEdited,
      refreshed: baseline.refreshed,
    };
  };
};

function sentSizes(plan: Plan, baseline: Baseline): Partial<Sizes> {
  const planned = SIZES.flatMap((name) => {
    const held = plan.ignored[name] && plan.ignoredFrom === "stored-output";
    const size = held ? baseline[name] : known(plan.sizes[name]);
    return size === undefined ? [] : [[name, size] as const];
  });
  const changed = planned.filter(([name, size]) => size !== baseline[name]);
  const sendsAll = plan.sends === "all" || (plan.sends === "all-if-any" && changed.length > 0);
  return Object.fromEntries(sendsAll ? planned : changed);
}

/** A waiver is held against the size, so of two harmful results the lower one counts, and then the graver one. */
function worstOf(results: Forecast[]): Forecast {
  const gravity = ({ code }: Forecast) => ["safe", "armed", "unverified", "refused", "shrinks"].indexOf(OUTCOMES[code]);
  const size = (result: Forecast) => (gravity(result) > 0 ? (result.size ?? 0) : Number.MAX_VALUE);
  return results.reduce((worst, next) =>
    (size(next) - size(worst) || gravity(worst) - gravity(next)) < 0 ? next : worst,
  );
}

const fits = ({ min, max, desired }: Sizes) => min <= desired && desired <= max;
