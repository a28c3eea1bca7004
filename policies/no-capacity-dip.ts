import { situationForFixes } from "../core/advice/next-run";
import type { Verdict } from "../core/check";
import { LAUNCH_TEMPLATE } from "../core/kinds/nodes";
import { aboutGroup } from "../core/match/groups";
import { OUTCOMES } from "../core/model/codes";
import { type Dip, dipsOf } from "../core/model/dips";
import { findGrowth } from "../core/model/fixes/search";
import { holdsSecret, secretPathsOf } from "../core/model/secret-paths";
import { known } from "../core/model/sizes";
import { dipMessage } from "../core/output/dip-message";
import type { Change } from "../core/plan/change";
import { canDip, nodeEditOf } from "../core/plan/node-edit";
import type { Preview } from "../core/preview/survey";
import type { PolicyDefinition } from "./adapter";
import type { Finding } from "./findings";
import type { Session } from "./session";

export const noCapacityDip: PolicyDefinition = {
  name: "no-capacity-dip",
  displayName: "No deep dip in capacity",
  description: "An update that keeps a group's count should leave it two thirds of its capacity.",
  enforcementLevel: "advisory",
  severity: "medium",
  remediationSteps: "Keep the instance size or raise the count, and roll nodes by launching first.",
  covers: (type) => canDip(type) || type === LAUNCH_TEMPLATE,

  async checkResource(session, resource) {
    if (resource.type === LAUNCH_TEMPLATE) session.templates.push({ ...resource });
    const change = session.host.mode === "update" ? await session.change(resource) : undefined;
    return change ? checkChange(session, change) : [];
  },

  async checkStack(session, resources) {
    if (session.host.mode !== "preview") return [];
    const preview = await session.preview(resources);
    const changes = preview.changes.filter(({ kind }) => canDip(kind.type));
    return (await Promise.all(changes.map((change) => checkChange(session, change, preview)))).flat();
  },
};

async function checkChange(session: Session, change: Change, preview?: Preview): Promise<Finding[]> {
  const run = session.run();
  const state = await run.state.get();
  const around = state && { state, templates: session.templates, successors: preview?.successors };
  // After a failed replacement, the nodes that run may be those of an older group.
  const [unfinished] = change.stored?.leftovers.length ? await session.verdicts(change, preview) : [];
  const edit = around && (await nodeEditOf(run, change, unfinished?.carrier?.resource ?? change.stored, around));
  const [verdict] = edit ? await session.verdicts(change, preview) : [];
  if (!edit || !verdict || !keepsCount(verdict)) return [];
  const now = sizeNow(verdict);
  const count = verdict.code === "keeps" ? (verdict.size ?? now) : now;
  return dipsOf(edit, now, count).map((dip) => findingOf(session, withSecretPace(verdict), dip));
}

/** A loss of nodes is for no-shrink-below-live to report, and a group that AWS retains loses nothing. */
const keepsCount = ({ code }: Verdict) =>
  code === "keeps" || ["armed", "deferred", "unverified"].includes(OUTCOMES[code]);

/** The live size, or the stored one where AWS cannot be read. */
function sizeNow({ live, stored }: Verdict): number {
  if (live.status === "missing") return 0;
  return live.status === "found" ? live.sizes.desired : (known(stored?.sizes.desired) ?? 1);
}

/** The settings from which the depth of a dip is worked out. */
const PACE_INPUTS = ["instanceRefresh", "instanceMaintenancePolicy", "updateConfig"];

/** With the live size, the depth would give a secret setting away. */
function withSecretPace(verdict: Verdict): Verdict {
  const { group, stored } = verdict;
  const paths = secretPathsOf(group.resource, stored?.resource);
  if (!PACE_INPUTS.some((input) => holdsSecret(paths, input))) return verdict;
  return { ...verdict, group: { ...group, secrecy: { ...group.secrecy, sizes: true } } };
}

function findingOf(session: Session, verdict: Verdict, dip: Dip): Finding {
  const run = session.run();
  const { live } = verdict;
  const isFound = live.status === "found";
  const wantsGrowth = isFound && dip.cause === "smaller-size";
  const growth = wantsGrowth ? findGrowth(situationForFixes(run, verdict, live), dip.matchingCount) : undefined;
  return {
    about: aboutGroup(verdict.group),
    live: isFound ? live.sizes.desired : undefined,
    size: Math.floor(dip.left),
    message: dipMessage(dip, verdict, sizeNow(verdict), growth, run.cli.language()),
    status: "violation",
    isSizeSecret: verdict.group.secrecy.sizes,
    isLiveSecret: verdict.group.secrecy.sizes,
    link: "no-capacity-dip.md#how-to-fix",
  };
}
