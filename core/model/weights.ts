// An Auto Scaling group with instance weights counts its size in units, of which each instance gives several.
import { UNKNOWN } from "./values";

/** How many units an instance of each type counts for. */
export type Weights = Record<string, number>;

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
export function isHeavier(planned: Weights = {}, live?: Weights): boolean {
  // A type that joins a weighted group has no instances yet.
  const weightNow = (type: string) => (live ? (live[type] ?? Infinity) : 1);
  return Object.entries(planned).some(([type, weight]) => weight > weightNow(type));
}
