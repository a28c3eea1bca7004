// One group, as the audit shows it.
import type { Reader } from "../core/aws/reader";
import { type Live, MISSING } from "../core/model/live";
import { known } from "../core/model/sizes";
import { unitName } from "../core/model/units";
import { conceal, shownSize } from "../core/output/conceal";
import { cureFor } from "./cures";
import type { Exposure } from "./exposure";
import { type Risk, riskOf } from "./risk";

/** docs/audit.md has the JSON form, which later releases must keep readable. */
export interface Row {
  stack: string;
  urn: string;
  name: string;
  type: string;
  stored: number | null;
  live: number | null;
  risk: Risk["status"];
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
  const { urn, name, type, logicalId, rules, storedOutputs, secrets } = exposure;
  const live = await readLive(aws, exposure);
  const found = live.status === "found" ? live : undefined;
  const liveSize = found?.sizes.desired ?? 0;
  const risk = riskOf(exposure, live);
  const loss = risk.size === undefined ? 0 : liveSize - risk.size;

  const printable = (text?: string) => (text ? worded(conceal(text, secrets)) : null);
  const stored = shownSize(risk.size ?? known(storedOutputs[rules.limitingSize]), secrets);
  // With the live size, the loss would give a secret size away.
  const isLossSecret = stored === null && loss > 0;
  const row = {
    stack,
    urn,
    name,
    type,
    stored,
    live: found ? liveSize : null,
    risk: risk.status,
    atRisk: risk.status === "unverified" || isLossSecret ? null : loss,
    logicalId: logicalId ?? null,
    unit: found ? unitName(found) : exposure.unit,
    cause: risk.status === "unverified" ? printable(risk.cause) : null,
    fix: printable(cureFor(exposure, risk, liveSize)),
    file,
  };
  return { row, loss };
}

async function readLive(aws: Reader, { where, isDeleted }: Exposure): Promise<Live> {
  if (!("locator" in where)) return { status: "unreadable", ...where };
  const live = await aws.read(where, "any");
  return live.status === "unconfirmed" && isDeleted ? MISSING : live;
}
