// An Auto Scaling group can count its capacity in vCPUs, in memory, or by a weight for each instance type. Sizes that
// are counted in two ways cannot be compared.
import type { Forecast } from "./codes";
import type { Found } from "./live";
import type { Weights } from "./sizes";
import { UNKNOWN } from "./values";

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

/** One override of a mixed instances policy, as Pulumi or AWS gives it. */
export type TypeAndWeight = [type: unknown, weight: unknown];

/** An unknown type matters only if it has a weight. */
export function isUnknownWeight([type, weight]: TypeAndWeight): boolean {
  return weight === UNKNOWN || (type === UNKNOWN && weight !== undefined);
}

/** The weights that are known. Undefined if there are none. */
export function weightsOf(overrides: TypeAndWeight[]): Weights | undefined {
  const weighted = overrides.filter(([type, weight]) => typeof type === "string" && /^\d+$/.test(String(weight)));
  if (weighted.length === 0) return undefined;
  return Object.fromEntries(weighted.map(([type, weight]) => [String(type), Number(weight)]));
}

/** Under a higher weight the same size is fewer instances. Without weights each instance counts as 1. */
function isHeavier(planned: Weights = {}, live?: Weights): boolean {
  // A type that joins a weighted group has no instances yet.
  const weightNow = (type: string) => (live ? (live[type] ?? Infinity) : 1);
  return Object.entries(planned).some(([type, weight]) => weight > weightNow(type));
}
