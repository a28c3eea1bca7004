// What the two policies that forecast a size share.
import { check, type Verdict } from "../core/check";
import { plannedGroups } from "../core/match/groups";
import { kinds } from "../core/kinds";
import type { Kind } from "../core/kinds/kind";
import { isHarm, OUTCOMES } from "../core/model/codes";
import { aboutOf, type Resource } from "../core/model/resource";
import type { Claim } from "../core/model/waivers";
import { shownSize, shownSizes } from "../core/output/conceal";
import { removalMessage, verdictMessage } from "../core/output/messages";
import { tally } from "./report";
import { runbookOf } from "../core/output/runbooks";
import { checkPreview } from "../core/preview/survey";
import { type Removal, removalsOf } from "../core/preview/removals";
import { revisionOf } from "../core/plan/change";
import { secretsOf } from "../core/output/secrets";
import type { Finding } from "./adapter";
import type { Session } from "./session";

type Name = Kind["policy"];

/** A stack with nothing in AWS is spared the export. */
export const isAws = (type: string): boolean => /^(pulumi:providers:)?aws(-native)?(:|$)|^eks:/.test(type);

export const claimOf = ({ group, size, live }: Verdict): Claim => ({
  about: aboutOf(group.resource, group.part),
  size,
  live: live.kind === "found" ? live.sizes.desired : undefined,
});

const unverifiedStatus = ({ configs }: Session, { policy }: Kind) =>
  configs.get(policy)?.values.onUnverified === "warn" ? "warning" : "violation";

const each = async <T>(items: T[], find: (item: T) => Promise<Finding[]>) =>
  (await Promise.all(items.map(find))).flat();

/**
 * In a preview the stack hook holds the truth, and can read all groups at once. In `up` it comes after the harm, so there
 * the resource hook decides.
 */
export async function checkResource(session: Session, resource: Resource): Promise<Finding[]> {
  const [first] = plannedGroups(session.run(), resource);
  if (first) session.prefetch(resource.provider, first.kind.policy);
  if (session.host.mode !== "update") return [];
  const { groups } = await revisionOf(session.run(), resource);
  return each(groups, async (group) => verdictFindings(session, await check(session.run(), group)));
}

export async function checkStack(
  session: Session,
  resources: Resource[],
  policy: Name,
  noun: string,
): Promise<Finding[]> {
  const verdicts =
    session.host.mode === "update" ? [] : await checkPreview(session.run(), await session.preview(resources), policy);
  const findings = await each(verdicts, (verdict) => verdictFindings(session, verdict));
  const counts = tally(
    session.report.groups().filter(({ type }) => kinds.get(type)?.policy === policy),
    noun,
  );
  if (counts) session.host.inform(counts);
  return findings;
}

/** In `up` the stack hook runs after the deletions, when there is nothing left to read or to prevent. */
export async function checkRemovals(session: Session, resources: Resource[], policy: Name): Promise<Finding[]> {
  const run = session.run();
  if (run.mode !== "preview" || run.cli.flags().command === "other") return [];
  return removalFindings(
    session,
    await removalsOf(run, await session.preview(resources), [...session.program.values()], policy),
  );
}

async function verdictFindings(session: Session, verdict: Verdict): Promise<Finding[]> {
  const { code, size, group, stored, plan, live } = verdict;
  // It only stood for groups that the stack turns out not to have.
  if (code === "absent" && group.isUntouched && group.doubts?.length) return [];
  const [claim, outcome, message] = [claimOf(verdict), OUTCOMES[code], verdictMessage(verdict)];
  const now = live.kind === "found" ? live.sizes : undefined;
  // The live desired size is the autoscaler's, but the live bounds are the program's.
  const seen = [
    group.sizes,
    plan.replacement.start,
    { desired: plan.carried },
    stored?.sizes,
    { ...now, desired: undefined },
  ];
  const secrets = await secretsOf(session.run(), group.resource, seen, group.locator);
  const forecast = ["safe", "shrinks", "armed"].includes(outcome) ? shownSize(size, secrets) : null;
  const sizes = { stored: shownSizes(stored?.sizes, secrets), live: shownSizes(now, secrets) };
  session.report.addFigures(claim.about, { outcome, forecast, ...sizes });
  const status =
    code === "unverified" ? unverifiedStatus(session, group.kind) : isHarm(verdict) ? "violation" : "warning";
  const isRefused = outcome === "refused" || (verdict.code === "unverified" && verdict.problem.refusal);
  return message ? [{ ...claim, message, secrets, isRefused, status, runbook: runbookOf(verdict) }] : [];
}

export const removalFindings = (session: Session, removals: Removal[]): Promise<Finding[]> =>
  each(removals, async (removal) => {
    const { code, group, live, provider } = removal;
    if (live.kind === "missing") return [];
    const [about, now] = [aboutOf(group.resource, group.part), live.kind === "found" ? live.sizes : undefined];
    // The state's secret sizes are not decrypted for this, and any live one may equal them.
    const secrets = await secretsOf(
      session.run(),
      { ...about, aliases: [], props: {}, provider },
      [now, group.sizes],
      group.locator,
    );
    const figures = { stored: shownSizes(group.sizes, secrets), live: shownSizes(now, secrets), forecast: 0 };
    // Otherwise the report's row is that of the group which takes its place.
    if (code === "removed") session.report.addFigures(about, { outcome: "removed", ...figures });
    if (now?.desired === 0) return [];
    const runbook = now ? "bluegreen" : "deploy-while-aws-cannot-be-read";
    const status = now ? "violation" : unverifiedStatus(session, group.kind);
    return [{ about, size: 0, live: now?.desired, message: removalMessage(removal), secrets, status, runbook }];
  });
