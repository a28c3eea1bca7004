// What the two policies that forecast a size share.
import { plainReferencesTo } from "../core/advice/gather";
import { kinds } from "../core/catalog";
import type { Verdict } from "../core/check";
import type { Kind } from "../core/kinds/kind";
import { aboutGroup, declaredGroups } from "../core/match/groups";
import { hadPreview } from "../core/match/in-preview";
import { OUTCOMES } from "../core/model/codes";
import { isDeletedFirst } from "../core/model/plan";
import type { Resource } from "../core/model/resource";
import { uncheckedRemovalsText } from "../core/output/removal-message";
import { leftBehindMessage } from "../core/output/verdict-message";
import { leaveForUpdate } from "../core/preview/for-update";
import type { Preview } from "../core/preview/survey";
import type { Finding } from "./findings";
import { removalFindings, replacedTargetFindings } from "./removal-findings";
import { tally } from "./report";
import type { Session } from "./session";
import { verdictFindings } from "./shrink-findings";

type Name = Kind["policy"];

/**
 * In a preview the stack hook holds the truth, and can read all groups at once. In `up` it comes after the harm, so there
 * the resource hook decides.
 */
export async function checkResource(session: Session, resource: Resource): Promise<Finding[]> {
  const [group] = declaredGroups(session.run(), resource);
  if (group) session.prefetch(resource.provider, group.kind.policy);
  if (session.host.mode !== "update") return [];
  const change = await session.change(resource);
  const verdicts = change ? await session.verdicts(change) : [];
  for (const { plan, stored, live, group } of verdicts) {
    if (!stored || !isDeletedFirst(plan)) continue;
    const size = live.status === "found" ? live.sizes.desired : undefined;
    session.deletions().noteDeletedFirst({ urn: group.resource.urn, group: stored, size });
  }
  return findingsOf(session, verdicts);
}

async function findingsOf(session: Session, verdicts: Verdict[]): Promise<Finding[]> {
  const findings = await verdictFindings(session, verdicts);
  return [...findings, ...replacedTargetFindings(session, verdicts)];
}

/** `noun` is what the closing count calls the policy's groups. */
export async function checkStack(
  session: Session,
  resources: Resource[],
  policy: Name,
  noun: string,
): Promise<Finding[]> {
  const { host, report } = session;
  const verdicts = host.mode === "update" ? [] : await checkPreview(session, resources, policy);
  const findings = await findingsOf(session, verdicts);
  for (const verdict of verdicts) findings.push(...(await leftBehindFindings(session, verdict, resources)));
  const watch = await session.watch();
  const deleted = (await watch?.deleted(policy)) ?? [];
  findings.push(...removalFindings(session, deleted));

  const rows = report.groups().filter(({ type }) => kinds.get(type)?.policy === policy);
  const counts = tally(rows, noun);
  const remarks = watch ? uncheckedRemovalsText(hadPreview(session.run()), deleted) : [];
  if (counts) host.inform([counts, ...remarks].join(". "));
  return findings;
}

async function checkPreview(session: Session, resources: Resource[], policy: Name): Promise<Verdict[]> {
  const run = session.run();
  const preview = await session.preview(resources);
  const changes = preview.changes.filter(({ kind }) => kind.policy === policy);
  const verdicts = (await Promise.all(changes.map((change) => session.verdicts(change, preview)))).flat();
  if (run.mode !== "preview") return verdicts;
  return leaveForUpdate(run, await withMovedAsNew(session, verdicts, preview, policy), [...session.program.values()]);
}

/** A moved group has an explicit name that AWS shows, and looks replaced. The finding on its removal gives the fix. */
async function withMovedAsNew(
  session: Session,
  verdicts: Verdict[],
  preview: Preview,
  policy: Name,
): Promise<Verdict[]> {
  const looksReplaced = ({ stored, live }: Verdict) => !stored && live.status === "found" && live.sizes.desired > 0;
  if (!verdicts.some(looksReplaced)) return verdicts;
  const renames = (await session.removals(preview, policy)).map(({ rename }) => rename);
  const moved = new Set(renames.map((rename) => rename?.takesItsName && rename.group));
  return verdicts.map((verdict) =>
    looksReplaced(verdict) && moved.has(verdict.group) ? { ...verdict, code: "absent", size: undefined } : verdict,
  );
}

/** A group can be replaced safely under a new name, and still leave its target or its schedule behind. */
async function leftBehindFindings(session: Session, verdict: Verdict, planned: Resource[]): Promise<Finding[]> {
  const { code, plan, group } = verdict;
  const takesNewName = plan.action === "replace" && plan.replacement.order === "create-first";
  if (!takesNewName || OUTCOMES[code] !== "safe") return [];
  const references = await plainReferencesTo(session.run(), verdict);
  const unedited = references.filter(({ resource, key, value }) =>
    planned.some(({ urn, props }) => urn === resource.urn && props[key] === value),
  );
  return unedited.map((reference) => ({
    about: aboutGroup(group),
    status: "warning",
    message: leftBehindMessage(verdict, reference, session.run().cli.language()),
  }));
}
