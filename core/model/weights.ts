// An Auto Scaling group with instance weights counts its size in units, of which each instance gives several.

/** How many units an instance of each type counts for. */
export type Weights = Record<string, number>;

/** Takes each override's instance type and weight, as Pulumi or AWS gives them. Undefined if none has a weight. */
export function weightsOf(overrides: [type: unknown, weight: unknown][]): Weights | undefined {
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
