// The size that AWS will end up with. Pure: no Pulumi, no AWS, no clock. docs/how-it-decides.md has the rules.
import { type Baseline, baselines } from "./baselines";
import type { Found, Live, Outcome, Plan, SizeName, Sizes, Stored } from "./types";

const SIZES: SizeName[] = ["min", "max", "desired"];

/** Stands in for a group that could not be read: a plan that leaves this one whole leaves any group whole. */
const ENDLESS: Found = { kind: "found", sizes: { min: 0, max: Infinity, desired: Infinity } };

export function forecast(plan: Plan, stored: Stored | undefined, live: Live): Outcome {
  if (live.kind === "missing") return { kind: "absent" };
  if (live.kind === "found") return against(plan, stored, live);

  const worst = against(plan, stored, { ...ENDLESS, unit: stored?.unit });
  if (worst.kind === "safe") return { kind: "safe" };
  if (worst.kind === "deferred" || worst.kind === "absent") return worst;
  return { kind: "unverified", size: worst.size, cause: live.cause, remedy: live.remedy };
}

function against(plan: Plan, stored: Stored | undefined, live: Found): Outcome {
  if (plan.action === "none") return { kind: "safe", size: live.sizes.desired };
  const replaced = plan.action !== "update";

  const unit = plan.unit ?? (replaced ? "units" : undefined);
  if (unit === "unknown") return { kind: "deferred" };
  if (unit !== undefined && unit !== (live.unit ?? "units") && live.sizes.desired > 0) {
    return { kind: "incomparable", size: 0 };
  }

  const outcome = replaced
    ? replacement(plan, live.sizes)
    : worstOf(baselines(plan, stored, live).map((baseline) => update(plan, baseline, live.sizes)));

  // What is known may already prove a shrink. Anything short of that has to wait for the real values.
  const unknown = SIZES.some((name) => plan.sizes[name] === "unknown" && (replaced || !plan.ignored[name]));
  return unknown && outcome.kind !== "shrinks" && outcome.kind !== "armed" ? { kind: "deferred" } : outcome;
}

function replacement(plan: Plan, live: Sizes): Outcome {
  const shrink = { kind: "shrinks", boundsEdited: false, refreshed: false } as const;
  if (plan.action === "delete-then-create" && live.desired > 0) return { ...shrink, size: 0, cause: "delete-first" };

  const desired = plan.sizes.desired ?? plan.sizes.min ?? 0;
  if (desired === "unknown") return { kind: "deferred" };
  const request = { min: known(plan.sizes.min) ?? 0, max: known(plan.sizes.max) ?? Infinity, desired };
  if (!fits(request)) return { kind: "refused", size: desired, request, boundsEdited: false };
  return desired < live.desired ? { ...shrink, size: desired, cause: "replacement" } : { kind: "safe", size: desired };
}

function update(plan: Plan, baseline: Baseline, live: Sizes): Outcome {
  const sent = sentSizes(plan, baseline);
  const boundsEdited = (["min", "max"] as const).some((name) => name in sent && sent[name] !== baseline[name]);
  const { min, max } = { ...live, ...sent };

  // A request without a desired size has AWS move the group to the nearest size inside the new bounds.
  const request = { min, max, desired: sent.desired ?? Math.min(Math.max(live.desired, min), max) };
  const size = request.desired;
  if (!fits(request)) return { kind: "refused", size: Math.min(size, max), request, boundsEdited };
  if (size < live.desired) {
    const cause = sent.desired === undefined ? "max" : plan.ignored.desired ? "stale" : "desired";
    return { kind: "shrinks", size, cause, boundsEdited, refreshed: baseline.refreshed };
  }

  // Every update ends by reading the live size into the state, so the next one finds a difference and sends it.
  const declared = plan.ignored.desired ? undefined : known(plan.sizes.desired);
  return declared !== undefined && declared < live.desired ? { kind: "armed", size: declared } : { kind: "safe", size };
}

function sentSizes(plan: Plan, baseline: Sizes): Partial<Sizes> {
  const planned = SIZES.flatMap((name) => {
    const size = plan.ignored[name] ? baseline[name] : known(plan.sizes[name]);
    return size === undefined ? [] : [[name, size] as const];
  });
  const changed = planned.filter(([name, size]) => size !== baseline[name]);
  const sendsAll = plan.sends === "all" || (plan.sends === "all-if-any" && changed.length > 0);
  return Object.fromEntries(sendsAll ? planned : changed);
}

const SEVERITY: Outcome["kind"][] = ["safe", "armed", "refused", "shrinks"];

const worstOf = (outcomes: Outcome[]) =>
  outcomes.reduce((worst, next) => (SEVERITY.indexOf(next.kind) > SEVERITY.indexOf(worst.kind) ? next : worst));

const known = (size: number | "unknown" | undefined) => (size === "unknown" ? undefined : size);

const fits = ({ min, max, desired }: Sizes) => min <= desired && desired <= max;
