// An Auto Scaling group can count its capacity in vCPUs, in memory, or by a weight for each instance type. Sizes that
// are counted in two ways cannot be compared.
import type { Forecast } from "./codes";
import type { Found } from "./live";
import { isHeavier, type Weights } from "./weights";

/** Undefined where the plan counts as AWS does. */
export function forecastUnitChange(
  unit: string | undefined,
  weights: Weights | undefined,
  live: Found,
): Forecast | undefined {
  if (unit === "unknown") return { code: "deferred" };
  const changesUnit = unit !== undefined && unit !== (live.unit ?? "units");
  const changes = changesUnit || isHeavier(weights, live.weights);
  return changes && live.sizes.desired > 0 ? { code: "unit-changes", size: 0 } : undefined;
}

/** What a size counts, in the plural. */
export function unitName({ unit = "units", weights }: Pick<Found, "unit" | "weights">): string {
  return unit === "units" && !weights ? "nodes" : unit;
}
