import { canDip, dipsOf, sizeNow } from "../core/advice/find-dips";
import { situationForFixes } from "../core/advice/next-run";
import type { Verdict } from "../core/check";
import { LAUNCH_TEMPLATE } from "../core/kinds/nodes";
import { aboutGroup } from "../core/match/groups";
import type { Dip } from "../core/model/dips";
import { findGrowth } from "../core/model/fixes/search";
import { dipMessage } from "../core/output/dip-message";
import type { Change } from "../core/plan/change";
import type { Preview } from "../core/preview/survey";
import type { PolicyDefinition } from "./adapter";
import type { Finding } from "./findings";
import type { Session } from "./session";
import { secretsAbout } from "./shrink-findings";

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
  if (!state || !change.stored) return [];
  const [verdict] = await session.verdicts(change, preview);
  if (!verdict) return [];
  const dips = await dipsOf(run, verdict, { state, templates: session.templates, successors: preview?.successors });
  return Promise.all(dips.map((dip) => findingOf(session, verdict, dip)));
}

async function findingOf(session: Session, verdict: Verdict, dip: Dip): Promise<Finding> {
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
    secrets: await secretsAbout(run, verdict),
    link: "no-capacity-dip.md#how-to-fix",
  };
}
