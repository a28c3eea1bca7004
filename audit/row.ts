// One group, as the audit shows it.
import { type Autoscaler, autoscalerInAws } from "../core/advice/autoscaler";
import type { Reader } from "../core/aws/reader";
import { ecsService } from "../core/kinds/ecs-service";
import { goneIfDeleted, type Live } from "../core/model/live";
import type { AwsPlace } from "../core/model/locator";
import type { Plan } from "../core/model/plan";
import { known } from "../core/model/sizes";
import { shownInJson } from "../core/model/text";
import { unitName } from "../core/model/units";
import { cureFor } from "./cures";
import { type Risk, riskOf } from "./risk";
import { hasStoredCredentials, offerShellCredentials } from "./shell-credentials";
import type { GroupToAudit } from "./stored-groups";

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
  excepted: boolean;
  protection: Protection;
}

export type Protection = "transform" | "ignored-size" | "nothing";

/** A row, with what the audit knows of its group and does not print. */
export interface AuditedGroup {
  row: Row;
  place?: AwsPlace;
  /** What is at risk, even where the row has to hide that. */
  loss: number;
}

export type Origin = Pick<Row, "stack" | "file" | "excepted">;

export async function auditGroup(aws: Reader, toAudit: GroupToAudit, origin: Origin): Promise<AuditedGroup> {
  const { urn, name, type, logicalId, group, plan, stored, where } = toAudit;
  const { stack, file, excepted } = origin;
  const live = goneIfDeleted(await readOrExplain(aws, toAudit), toAudit.isDeleted);
  const found = live.status === "found" ? live : undefined;
  const liveSize = found?.sizes.desired ?? 0;
  const risk = riskOf({ plan, stored, live });
  const loss = risk.size === undefined ? 0 : liveSize - risk.size;
  const situation = found && loss > 0 ? { plan, stored, live: found } : undefined;
  const cure = situation && cureFor(situation, await autoscalerOfRow(aws, toAudit), { ...situation, group });

  const shown = (size: number | undefined) => shownInJson(size, group.secrecy.sizes);
  const row = {
    stack,
    urn,
    name,
    type,
    stored: shown(risk.size ?? known(stored.outputs[plan.rules.limitingSize])),
    live: shown(found?.sizes.desired),
    risk: risk.status,
    atRisk: risk.status === "unverified" ? null : shownInJson(loss, group.secrecy.sizes && loss > 0),
    logicalId: logicalId ?? null,
    unit: group.secrecy.unit ? "units" : unitName(found ?? stored),
    cause: risk.status === "unverified" ? risk.cause : null,
    fix: risk.status === "unverified" ? risk.remedy : (cure ?? null),
    file,
    excepted,
    protection: protectionOf(plan),
  };
  return { row, place: "locator" in where ? where : undefined, loss };
}

/** A size that the program leaves to AWS is as good as an ignored one. */
function protectionOf({ transform, ignored, sizes, rules: { limitingSize } }: Plan): Protection {
  if (transform.manages) return "transform";
  return ignored[limitingSize] || sizes[limitingSize] === undefined ? "ignored-size" : "nothing";
}

async function readOrExplain(aws: Reader, { where, stored }: GroupToAudit): Promise<Live> {
  if (!("locator" in where)) return { status: "unreadable", ...where };
  const live = await aws.withReported(where, await aws.read(where, "any"), stored.outputs);
  const isRejected = live.status === "unreadable" && live.isAboutCredentials;
  return isRejected && hasStoredCredentials(where) ? offerShellCredentials(live) : live;
}

/** A service whose scalable target is not in its stack costs a call to AWS, as it does in the pack. */
async function autoscalerOfRow(
  aws: Reader,
  { type, where, storedTarget }: GroupToAudit,
): Promise<Autoscaler | undefined> {
  if (storedTarget !== undefined) return { status: "in-stack", name: storedTarget };
  return type === ecsService.type && "locator" in where ? autoscalerInAws(aws, where) : undefined;
}
