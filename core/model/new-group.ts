// The forecast for a group that is replaced by a new one.
import type { Forecast } from "./codes";
import { PREVIEW_FIRST } from "./doubt";
import type { Found } from "./live";
import type { Plan, Replacement } from "./plan";
import { clamp, fits, known } from "./sizes";
import { forecastUnitChange } from "./units";

const HIDDEN_START = {
  cause: "it is being replaced, and only a preview shows the program's value of an ignored size, at which it starts",
  remedy: `${PREVIEW_FIRST}, or pass its URN to --replace, which shows the pack that value`,
};
const UNKNOWN_START = {
  cause: "it is being replaced, and the ignored size at which it starts is left out or not known yet",
  remedy: "give that size a plain value in the program, no lower than the live one",
};

export function forecastReplacement(plan: Plan, live: Found): Forecast {
  const { order, cascade, startsEmpty, continuesOnError, doubt } = replacementOf(plan, live);
  const liveSize = live.sizes.desired;
  if (plan.rules.limitingSize === "max") return forecastNewBounds(plan, liveSize);
  if (order === "retained") return { code: "retained", size: liveSize };
  if (cascade && liveSize > 0) return { code: "deleted-with-dependency", size: 0 };
  if (order !== "create-first" && liveSize > 0) return { code: order, size: 0 };
  const start =
    forecastUnitChange(plan.counting.unit ?? "units", plan.counting.weights, live) ?? forecastStart(plan, liveSize);
  if (liveSize === 0 || start.code === "out-of-bounds") return start;
  if (startsEmpty) return { code: "starts-empty", size: 0 };
  if (continuesOnError) return { code: "deleted-on-error", size: 0 };
  return doubt ? { code: "unverified", size: 0, problem: doubt, risk: "may-start-empty" } : start;
}

/** The plan's order is that for the newest group. A leftover goes last, unless a preview sees a dependency take it along. */
function replacementOf({ replacement }: Plan, live: Found): Replacement {
  if (!live.isLeftover) return replacement;
  const { order, cascade } = replacement;
  return {
    ...replacement,
    order: order === "name-taken" ? order : "create-first",
    cascade: cascade?.origin === undefined ? undefined : cascade,
  };
}

function forecastStart({ program: start, replacement, ignored }: Plan, liveSize: number): Forecast {
  const min = known(start.min) ?? 0;
  const max = known(start.max) ?? Infinity;
  // A group without a desired size starts at its min.
  const startsAt = start.desired === undefined ? "min" : "desired";
  const desired = start[startsAt] ?? min;

  if (typeof desired === "number") {
    const request = { min, max, desired };
    if (!fits(request)) return { code: "out-of-bounds", size: desired, request };
    return { code: desired < liveSize ? "starts-smaller" : "keeps", size: desired };
  }
  if ((replacement.startsAtLiveSize ? max : min) >= liveSize) return { code: "keeps" };
  if (desired === "hidden") return { code: "unverified", size: min, problem: HIDDEN_START, risk: "starts-unseen" };
  // `up` will not be shown an ignored size either, so there is nothing to defer to.
  if (ignored[startsAt]) return { code: "unverified", size: min, problem: UNKNOWN_START, risk: "starts-unseen" };
  return { code: "deferred" };
}

/** A new scalable target moves a service that is already there inside its bounds. */
function forecastNewBounds({ program, ignored }: Plan, liveSize: number): Forecast {
  const min = known(program.min) ?? 0;
  const { max } = program;
  if (max === "hidden") return { code: "unverified", size: min, problem: HIDDEN_START, risk: "starts-unseen" };
  if (typeof max !== "number") {
    return ignored.max ? { code: "unverified", size: min, problem: UNKNOWN_START } : { code: "deferred" };
  }
  const request = { min, max, desired: clamp(liveSize, min, max) };
  if (!fits(request)) return { code: "out-of-bounds", size: max, request };
  return { code: max < liveSize ? "max-too-low" : "keeps", size: request.desired };
}
