// The size that AWS will end up with. docs/how-it-decides.md has the rules.
import { type Forecast, isHarm, OUTCOMES } from "./codes";
import { ANY_SIZE, type Doubt, type Problem } from "./doubt";
import { forecastInPlace } from "./in-place";
import type { Found, Live } from "./live";
import { forecastReplacement } from "./new-group";
import { changedInputs, type Plan, type StoredSizes } from "./plan";

/** Stands in for a group that could not be read: a plan that leaves this one whole leaves any group whole. */
const ENDLESS: Found = { status: "found", sizes: { min: 0, max: Infinity, desired: Infinity } };

const NOT_A_NUMBER = { cause: "a size is not a number", remedy: "give whole numbers" };

export function forecast(plan: Plan, stored: StoredSizes | undefined, live: Live): Forecast {
  if (plan.action === "left-out") return { code: "left-out" };
  if (plan.action === "none-or-update") return forecastPossibleDrift(plan, stored, live);
  if (live.status === "other-account") return { code: "unverified", size: 0, problem: live };
  const problem = gravestProblem(plan);
  if (problem?.isRefused) return { code: "unverified", size: 0, problem };

  switch (live.status) {
    case "found":
      return forecastFound(plan, stored, live);
    case "unreadable":
      return forecastUnread(plan, stored, live);
    case "missing":
      return problem && stored ? { code: "nothing-to-check", problem } : { code: "absent" };
    case "unconfirmed":
      if (plan.action === "none") return { code: "keeps" };
      // A template that cannot be read may well hold no group, so AWS showing none is no sign of another account.
      return problem && stored ? { code: "nothing-to-check", problem } : { code: "unverified", size: 0, problem: live };
  }
}

function gravestProblem({ action, doubts = [] }: Plan): Problem | undefined {
  if (action === "none") return undefined;
  const problems = doubts.flatMap(({ problem }) => problem ?? []);
  return problems.find(({ isRefused }) => isRefused) ?? problems[0];
}

function forecastPossibleDrift(plan: Plan, stored: StoredSizes | undefined, live: Live): Forecast {
  if (live.status !== "found") return forecast({ ...plan, action: "none" }, stored, live);
  const ifUpdated = forecast({ ...plan, action: "update" }, stored, live);
  const code = OUTCOMES[ifUpdated.code] === "safe" ? "keeps" : "may-be-updated";
  return { code, size: live.sizes.desired };
}

function forecastUnread(plan: Plan, stored: StoredSizes | undefined, problem: Problem): Forecast {
  // A wait that fails takes no nodes, so it is no reason to hold up a group that cannot be read.
  const withoutWait = { ...plan, wait: undefined };
  const result = forecastFound(withoutWait, stored, { ...ENDLESS, unit: stored?.unit, weights: stored?.weights });
  if (result.code === "unverified") return { ...result, problem };
  if (!isHarm(result)) return { ...result, size: undefined };

  const { code, size, request, isRefreshed } = result;
  // A request of known sizes that do not fit is refused whatever the live size.
  const isRefused = code === "out-of-bounds" && Number.isFinite(request?.desired) && plan.refresh !== "unknown";
  return { code: "unverified", size, problem: { ...problem, isRefused }, risk: code, isRefreshed };
}

function forecastFound(plan: Plan, stored: StoredSizes | undefined, live: Found): Forecast {
  if (plan.action === "none") return { code: "keeps", size: live.sizes.desired };
  const result = plan.action === "replace" ? forecastReplacement(plan, live) : forecastUpdate(plan, stored, live);
  const settled = withDoubts(plan, result, live.sizes.desired);
  // An unknown weight may turn out to be a higher one.
  const hangsOnWeights = plan.counting.hasUnknownWeights && plan.canDefer && live.sizes.desired > 0;
  return hangsOnWeights && settled.code === "keeps" ? { code: "deferred" } : settled;
}

function forecastUpdate(plan: Plan, stored: StoredSizes | undefined, live: Found): Forecast {
  const inPlace = forecastInPlace(plan, stored, live);
  const isHarmless = inPlace.code === "keeps" || inPlace.code === "deferred";
  if (!isHarmless || plan.action !== "update-or-replace") return inPlace;
  const ifReplaced = forecastReplacement(plan, live);
  if (OUTCOMES[ifReplaced.code] === "safe") return inPlace;
  if (!plan.canDefer) return inPlace.code === "keeps" ? { ...inPlace, code: "may-be-replaced" } : inPlace;
  if (!isHarm(ifReplaced)) return ifReplaced;
  return { code: "unverified", size: ifReplaced.size, risk: ifReplaced.code, problem: unknownInputs(plan) };
}

function unknownInputs({ replacement }: Plan): Problem {
  const inputs = changedInputs(replacement.causes).join(" and ");
  return {
    cause: `this preview does not know its ${inputs}, and a change there replaces it`,
    remedy: `give ${inputs} a value that a preview can know`,
    isKnownInUpdate: true,
  };
}

/** What is not known stands in the way only where it could lower the size. */
function withDoubts(plan: Plan, result: Forecast, liveSize: number): Forecast {
  if (!["deferred", "keeps", "may-be-replaced"].includes(result.code)) return result;
  const isDeferred = result.code === "deferred";
  const doubts = plan.doubts ?? (isDeferred ? [{ least: ANY_SIZE }] : []);
  const leastOf = ({ least }: Doubt) => (plan.action === "replace" ? least.replace : least.update);
  const harmful = doubts.filter((doubt) => leastOf(doubt) < liveSize);
  if (harmful.length === 0) return isDeferred ? { code: "keeps" } : result;

  const problem = harmful.find((doubt) => doubt.problem)?.problem;
  if (plan.canDefer && !problem) return { code: "deferred" };
  return { code: "unverified", size: Math.min(...harmful.map(leastOf)), problem: problem ?? NOT_A_NUMBER };
}
