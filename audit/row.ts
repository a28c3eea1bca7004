// One group, as the audit shows it.
import type { Reader } from "../core/aws/reader";
import type { Exposure } from "./exposure";
import { type Risk, riskOf } from "./risk";
import { conceal, shownSize } from "../core/output/conceal";
import { riskFix } from "../core/output/fixes";

/** docs/audit.md has the JSON form, which later releases must keep readable. */
export interface Row {
  stack: string;
  urn: string;
  name: string;
  type: string;
  stored: number | null;
  live: number | null;
  risk: Risk["risk"];
  atRisk: number | null;
  logicalId: string | null;
  unit: string;
  cause: string | null;
  fix: string | null;
  file: string | null;
}

type Origin = Pick<Row, "stack" | "file">;

/** The core's messages name the pack's option. */
export const worded = (text: string): string => text.replace("timeoutSeconds", "--timeout");

/** `loss` is what is at risk, even where the row has to hide that. */
export async function rowOf(
  aws: Reader,
  exposure: Exposure,
  { stack, file }: Origin,
): Promise<{ row: Row; loss: number }> {
  const { urn, name, type, part, where, secrets } = exposure;
  const live = "locator" in where ? await aws.read(where, "any") : ({ kind: "unreadable", ...where } as const);
  const risk = riskOf(exposure, live);
  const now = live.kind === "found" ? live.sizes.desired : null;
  const loss = risk.risk === "armed" || risk.risk === "stale" ? Number(now) - risk.size : 0;
  const text = (words?: string) => (words ? worded(conceal(words, secrets)) : null);
  const unit = (live.kind === "found" && live.unit) || exposure.unit || "units";
  const stored = shownSize(risk.size ?? exposure.stored, secrets);
  const row = {
    ...{ stack, urn, name, type },
    stored,
    live: now,
    risk: risk.risk,
    // With the live size, it would give a secret one away.
    atRisk: risk.risk === "unverified" || (stored === null && loss > 0) ? null : loss,
    logicalId: part ?? null,
    unit: unit === "units" ? "nodes" : unit,
    cause: text(risk.risk === "unverified" ? risk.cause : undefined),
    fix: text(riskFix(exposure, risk, now ?? 0)),
    file,
  };
  return { row, loss };
}
