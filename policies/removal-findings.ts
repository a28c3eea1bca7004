// Turns removals into findings, and adds their figures to the report.
import type { Verdict } from "../core/check";
import type { Kind } from "../core/kinds/kind";
import { aboutGroup } from "../core/match/groups";
import { aboutStack, type Resource, storedSelf } from "../core/model/resource";
import { waiverFor } from "../core/model/waivers";
import { acceptedDrop } from "../core/output/phrases";
import { removalMessage, unseenRemovalsMessage } from "../core/output/removal-message";
import { movedTargetMessage, replacedTargetMessage } from "../core/output/target-message";
import type { Preview } from "../core/preview/survey";
import { isRegisteredTwice, type MovedTarget, movedTargetOf } from "../core/removals/lost-targets";
import { type Removal, removalsFrom } from "../core/removals/removals";
import type { Run } from "../core/run";
import type { Finding } from "./findings";
import type { Config } from "./options";
import { storedAndLive } from "./report";
import type { Session } from "./session";
import { shortfallFindings } from "./shortfall-findings";
import { unverifiedStatus } from "./shrink-findings";

/** In `up` the stack hook runs after the deletions, when there is nothing left to read or to prevent. */
export async function checkRemovals(
  session: Session,
  resources: Resource[],
  policy: Kind["policy"],
): Promise<Finding[]> {
  const run = session.run();
  if (run.mode !== "preview" || runsNoUpdate(run)) return [];
  const preview = await session.preview(resources);
  const stateError = run.state.error();
  if (stateError) return unseenRemovals(session, preview, policy, stateError);
  const findings = removalFindings(session, await session.removals(preview, policy));
  const changes = preview.changes.filter(({ kind }) => kind.policy === policy);
  const shortfalls = await shortfallFindings(session, changes, preview);
  return [...findings, ...shortfalls, ...movedTargetFindings(session, await movedTargetsIn(session, preview, policy))];
}

const runsNoUpdate = ({ cli }: Run) => ["refresh", "destroy", "other"].includes(cli.flags().command);

async function movedTargetsIn({ run, program }: Session, preview: Preview, policy: Kind["policy"]) {
  const state = await run().state.get();
  if (!state) return [];
  const declared = new Set([...program.values()].map((resource) => storedSelf(state, resource)));
  const shown = new Map(preview.resources.map((resource) => [resource.urn, resource]));
  const changes = preview.changes.filter(({ kind }) => kind.policy === policy);
  const moves = await Promise.all(changes.map((change) => movedTargetOf(run(), state, change, declared, shown)));
  return moves.filter((moved) => moved !== undefined);
}

/** No waiver is offered, since the alias always does better. */
function movedTargetFindings({ run, report }: Session, moves: MovedTarget[]): Finding[] {
  return moves.map((moved) => {
    const about = aboutGroup(moved.old);
    report.addFigures(about, { outcome: "removed", forecast: null, stored: null, live: null });
    return {
      about,
      size: 0,
      message: movedTargetMessage(moved, run().cli.language()),
      status: "violation",
      noWaiver: {},
    };
  });
}

/** Call this after the verdicts' own figures are in the report. Without a preview, a possible replacement gets a warning. */
export function replacedTargetFindings({ run, report }: Session, verdicts: Verdict[]): Finding[] {
  const replaced = verdicts.filter(
    ({ change, plan, live }) => live.status !== "missing" && isRegisteredTwice(change, plan),
  );
  return replaced.map((verdict) => {
    const { group, stored, plan, live } = verdict;
    const about = aboutGroup(group);
    const message = replacedTargetMessage(verdict, run().cli.language());
    if (plan.action !== "replace" && !plan.canDefer) return { about, message, status: "warning" };
    report.addFigures(about, {
      outcome: "removed",
      forecast: null,
      ...storedAndLive(stored?.sizes, live, group.secrecy),
    });
    return { about, size: 0, message, status: "violation", noWaiver: {} };
  });
}

/** What `up` can see in time: a group that leaves a template, a leftover, and one whose place a new resource may take. */
export async function checkRemovalsThrough(
  session: Session,
  resource: Resource,
  { waiverSet }: Config,
): Promise<Finding[]> {
  const change = session.host.mode === "update" ? await session.change(resource) : undefined;
  if (!change) return [];
  const watch = await session.watch();
  const movedTarget = await watch?.movedTargetOf(change);
  if (movedTarget) return movedTargetFindings(session, [movedTarget]);
  const isWaived = ({ group, live }: Removal) => {
    const claim = { about: aboutGroup(group), size: 0, live: live.status === "found" ? live.sizes.desired : undefined };
    return waiverFor(claim, waiverSet, session.host.now()) !== undefined;
  };
  const rename = await watch?.renameTo(change, isWaived);
  const dropped = await removalsFrom(session.run(), change);
  const shortfalls = runsNoUpdate(session.run()) ? [] : await shortfallFindings(session, [change]);
  return [...removalFindings(session, rename ? [...dropped, rename] : dropped), ...shortfalls];
}

/** Only the state shows a removal. A program with no group gives no sign that the stack has any, and is not blocked. */
function unseenRemovals(session: Session, { changes }: Preview, policy: Kind["policy"], cause: string): Finding[] {
  const pairs = changes.filter(({ kind }) => kind.policy === policy).flatMap((change) => change.pairs);
  if (pairs.every(({ group }) => group.isStandIn)) return [];
  const about = aboutStack(session.host.stack);
  const noun = policy === "no-shrink-below-live" ? "group" : "service";
  return [
    {
      about,
      size: 0,
      message: unseenRemovalsMessage(about, noun, cause),
      status: unverifiedStatus(session, policy),
      waiverAccepts: `A waiver would accept the removal of any ${noun} while the state cannot be used.`,
    },
  ];
}

export function removalFindings(session: Session, removals: Removal[]): Finding[] {
  return removals.flatMap((removal) => recordRemoval(session, removal) ?? []);
}

function recordRemoval(session: Session, removal: Removal): Finding | undefined {
  const { code, group, live, rename } = removal;
  const message = removalMessage(removal, session.run().cli.language());
  if (!message) return undefined;
  const about = aboutGroup(group);
  const liveSizes = live.status === "found" ? live.sizes : undefined;

  // The report's row for a swapped group is that of the group which takes its place.
  if (code !== "swapped") {
    const sizes = storedAndLive(group.sizes, live, group.secrecy);
    session.report.addFigures(about, { outcome: "removed", forecast: 0, ...sizes });
  }
  // AWS refuses a second group of one name, so there the alias is the only way through.
  const refusal = rename?.takesItsName ? { isRefused: true, noWaiver: {} } : {};
  const finding = { about, size: 0, live: liveSizes?.desired, isLiveSecret: group.secrecy.sizes, message, ...refusal };
  if (code === "deleted") return { ...finding, status: "warning" };
  if (!liveSizes) {
    const status = unverifiedStatus(session, group.kind.policy);
    return {
      ...finding,
      status,
      waiverAccepts: acceptedDrop(group, "0", live),
      link: "runbooks.md#deploy-while-aws-cannot-be-read",
    };
  }
  const isRetiredService = group.rules.type === "service" && !rename;
  const link = isRetiredService ? "services.md#retire-a-service" : "no-live-group-removal.md#how-to-fix";
  return liveSizes.desired > 0 ? { ...finding, status: "violation", link } : undefined;
}
