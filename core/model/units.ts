// An Auto Scaling group can count its capacity in vCPUs or memory, and sizes in two units cannot be compared.
import type { Forecast } from "./codes";
import type { Found } from "./live";

/** Undefined where the plan counts as AWS does. */
export function forecastUnitChange(unit: string | undefined, live: Found): Forecast | undefined {
  if (unit === "unknown") return { code: "deferred" };
  const changes = unit !== undefined && unit !== (live.unit ?? "units");
  return changes && live.sizes.desired > 0 ? { code: "unit-changes", size: 0 } : undefined;
}
