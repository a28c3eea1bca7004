// Raises a desired size to the live one. Validation then sees the raised value even where the engine or the provider
// goes on to drop it, so a remediation must hold back wherever that could happen.
import { nextRunOf } from "../core/advice/next-run";
import { check, type Verdict } from "../core/check";
import { declaredGroups } from "../core/match/groups";
import { findRaise } from "../core/model/fixes/search";
import { segmentsOf } from "../core/model/property-path";
import type { Resource } from "../core/model/resource";
import { withTransform } from "../core/model/situation";
import { known } from "../core/model/sizes";
import { at, type Props } from "../core/model/values";
import { waiverFor } from "../core/model/waivers";
import { changeOf } from "../core/plan/change";
import type { Run } from "../core/run";
import type { Config } from "./options";
import type { Session } from "./session";
import { claimOf } from "./shrink-findings";

export async function remediate(session: Session, resource: Resource, props: Props, config: Config): Promise<boolean> {
  const run = session.run();
  const [group] = declaredGroups(run, resource);
  // A size that is left out, or is inside a template, is not among the props.
  if (!group || at(resource.props, group.rules.paths.desired) === undefined) return false;
  session.prefetch(resource.provider, group.kind.policy);

  // Not the session's change, which validation works out from the raised size.
  const change = await changeOf(run, resource);
  const [verdict] = change ? await check(run, change) : [];
  const raised = verdict && remedyFor(run, verdict);
  if (!verdict || raised === undefined) return false;
  // A waiver asks for the shrink.
  if (waiverFor(claimOf(verdict), config.waiverSet, session.host.now())) return false;
  setSize(props, group.rules.paths.desired, raised);
  return true;
}

/** The size to put in the program's place, if there is one that is sure to be sent. */
export function remedyFor(run: Run, verdict: Verdict): number | undefined {
  const { group, stored, plan, live } = verdict;
  // Only the state can rule out a replacement.
  const staysInPlace = stored !== undefined && (plan.action === "update" || plan.action === "idle");
  const isOwnInput = !plan.ignored.desired && at(group.resource.props, group.rules.paths.desired) !== undefined;
  if (!staysInPlace || !isOwnInput || live.status !== "found") return undefined;
  if ((known(plan.sizes.desired) ?? Infinity) >= live.sizes.desired) return undefined;
  // A remediation comes after every transform, and has the last word on the size.
  return findRaise(withTransform(nextRunOf(run, verdict, live), { manages: false }));
}

function setSize(props: Props, path: string, size: number): void {
  const keys = segmentsOf(path);
  const lastKey = keys.pop() ?? path;
  const holder = keys.reduce((outer, key) => outer[key] as Props, props);
  // aws-native spells sizes as strings.
  holder[lastKey] = typeof holder[lastKey] === "string" ? String(size) : size;
}
