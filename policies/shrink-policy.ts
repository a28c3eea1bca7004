// What the policies that forecast a size, or watch for removals, share.
import { check, type Verdict } from "../core/check";
import { kinds } from "../core/kinds";
import type { Kind } from "../core/kinds/kind";
import { aboutGroup, declaredGroups } from "../core/match/groups";
import { isHarm, OUTCOMES } from "../core/model/codes";
import type { Resource } from "../core/model/resource";
import type { Claim } from "../core/model/waivers";
import { shownSize, shownSizes } from "../core/output/conceal";
import { removalMessage } from "../core/output/removal-message";
import { runbookOf } from "../core/output/runbooks";
import { secretsOf } from "../core/output/secrets";
import { verdictMessage } from "../core/output/verdict-message";
import { type Removal, removalsOf } from "../core/preview/removals";
import { checkPreview } from "../core/preview/verdicts";
import type { Finding } from "./findings";
import { tally } from "./report";
import type { Session } from "./session";

type Name = Kind["policy"];

/** A stack with nothing in AWS is spared the export. */
export const isAws = (type: string): boolean => /^(pulumi:providers:)?aws(-native)?(:|$)|^eks:/.test(type);

export const claimOf = ({ group, size, live }: Verdict): Claim => ({
  about: aboutGroup(group),
  size,
  live: live.status === "found" ? live.sizes.desired : undefined,
});

/**
 * In a preview the stack hook holds the truth, and can read all groups at once. In `up` it comes after the harm, so there
 * the resource hook decides.
 */
export async function checkResource(session: Session, resource: Resource): Promise<Finding[]> {
  const [group] = declaredGroups(session.run(), resource);
  if (group) session.prefetch(resource.provider, group.kind.policy);
  if (session.host.mode !== "update") return [];
  const change = await session.change(resource);
  return change ? verdictFindings(session, await check(session.run(), change)) : [];
}

/** `noun` is what the closing count calls the policy's groups. */
export async function checkStack(
  session: Session,
  resources: Resource[],
  policy: Name,
  noun: string,
): Promise<Finding[]> {
  const { host, report } = session;
  const verdicts =
    host.mode === "update" ? [] : await checkPreview(session.run(), await session.preview(resources), policy);
  const findings = await verdictFindings(session, verdicts);
  const rows = report.groups().filter(({ type }) => kinds.get(type)?.policy === policy);
  const counts = tally(rows, noun);
  if (counts) host.inform(counts);
  return findings;
}

/** In `up` the stack hook runs after the deletions, when there is nothing left to read or to prevent. */
export async function checkRemovals(session: Session, resources: Resource[], policy: Name): Promise<Finding[]> {
  const run = session.run();
  if (run.mode !== "preview" || run.cli.flags().command === "other") return [];
  const preview = await session.preview(resources);
  const removals = await removalsOf(run, preview, [...session.program.values()], policy);
  return removalFindings(session, removals);
}

export async function removalFindings(session: Session, removals: Removal[]): Promise<Finding[]> {
  const findings = await Promise.all(removals.map((removal) => recordRemoval(session, removal)));
  return findings.filter((finding) => finding !== undefined);
}

async function verdictFindings(session: Session, verdicts: Verdict[]): Promise<Finding[]> {
  const findings = await Promise.all(verdicts.map((verdict) => recordVerdict(session, verdict)));
  return findings.filter((finding) => finding !== undefined);
}

/** Adds the group's figures to the report, and gives its finding if it has one. */
async function recordVerdict(session: Session, verdict: Verdict): Promise<Finding | undefined> {
  const { code, size, group, stored, change, plan, place, live } = verdict;
  // Such a group only stood for those of a template, and the stack turns out to have none.
  const isStandIn = change.effect === "untouched" && Boolean(plan.doubts?.length);
  if (code === "absent" && isStandIn) return undefined;

  const liveSizes = live.status === "found" ? live.sizes : undefined;
  // The live desired size is the autoscaler's, but the live bounds are the program's.
  const liveBounds = { ...liveSizes, desired: undefined };
  const sizesInMessages = [
    group.sizes,
    plan.replacement.start,
    { desired: plan.plannedDesired },
    stored?.sizes,
    liveBounds,
  ];
  const secrets = await secretsOf(session.run(), group.resource, sizesInMessages, place?.locator);

  const claim = claimOf(verdict);
  const outcome = OUTCOMES[code];
  session.report.addFigures(claim.about, {
    outcome,
    forecast: ["safe", "shrinks", "armed"].includes(outcome) ? shownSize(size, secrets) : null,
    stored: shownSizes(stored?.sizes, secrets),
    live: shownSizes(liveSizes, secrets),
  });

  const message = verdictMessage(verdict);
  if (!message) return undefined;
  const finding = { ...claim, message, secrets, runbook: runbookOf(verdict) };
  if (verdict.code === "unverified") {
    return { ...finding, status: unverifiedStatus(session, group.kind), isRefused: verdict.problem.isRefused };
  }
  return { ...finding, status: isHarm(verdict) ? "violation" : "warning", isRefused: outcome === "refused" };
}

async function recordRemoval(session: Session, removal: Removal): Promise<Finding | undefined> {
  const { code, group, live, provider, place } = removal;
  const message = removalMessage(removal);
  if (!message) return undefined;
  const about = aboutGroup(group);
  const liveSizes = live.status === "found" ? live.sizes : undefined;
  // The state's secret sizes are not decrypted for a removal, and any live one may equal them.
  const resource = { urn: about.urn, aliases: [], props: {}, provider };
  const secrets = await secretsOf(session.run(), resource, [liveSizes, group.sizes], place?.locator);

  // For the other codes, the report's row is that of the group which takes this one's place.
  if (code === "removed") {
    const sizes = { stored: shownSizes(group.sizes, secrets), live: shownSizes(liveSizes, secrets) };
    session.report.addFigures(about, { outcome: "removed", forecast: 0, ...sizes });
  }
  const finding = { about, size: 0, live: liveSizes?.desired, message, secrets };
  if (!liveSizes) {
    return { ...finding, status: unverifiedStatus(session, group.kind), runbook: "deploy-while-aws-cannot-be-read" };
  }
  return liveSizes.desired > 0 ? { ...finding, status: "violation", runbook: "bluegreen" } : undefined;
}

const unverifiedStatus = ({ configs }: Session, { policy }: Kind) =>
  configs.get(policy)?.values.onUnverified === "warn" ? "warning" : "violation";
