// A mandatory violation ends an update wherever it is, even between a group's deletion and its new creation.
import { type Resource, storedSelf } from "../core/model/resource";
import { waiverFor } from "../core/model/waivers";
import { strandedMessage } from "../core/output/stranded-message";
import type { Finding } from "./findings";
import type { Config } from "./options";
import type { Session } from "./session";

/**
 * For the findings of a mandatory policy on one resource of an update. If they block it, `stranded` names the groups that
 * are left deleted. A group that this update has deleted is never blocked from coming back.
 */
export async function weighBlock(
  session: Session,
  resource: Resource,
  findings: Finding[],
  { waiverSet, errors, stackErrors }: Config,
): Promise<{ findings: Finding[]; stranded?: string }> {
  const blocks = (finding: Finding) =>
    finding.status === "violation" && !waiverFor(finding, waiverSet, session.host.now());
  const hasErrors = errors.length > 0 || stackErrors.some((error) => !session.reportedErrors.has(error));
  if (!hasErrors && !findings.some(blocks)) return { findings };

  const run = session.run();
  const self = storedSelf(await run.state.get(), resource);
  const all = await session.deletions().stranded();
  const isSelfDeleted = all.some(({ group, isDeleted }) => isDeleted && group.resource.urn === self?.urn);
  const weighed = findings.map((finding): Finding => {
    const wouldStrandIt = isSelfDeleted && finding.about.urn === resource.urn && blocks(finding);
    return wouldStrandIt ? { ...finding, status: "warning" } : finding;
  });
  // The engine does not begin the replacement of a resource that is blocked.
  const stranded = all.filter(({ group, isDeleted }) => isDeleted || group.resource.urn !== self?.urn);
  const isStillBlocked = hasErrors || weighed.some(blocks);
  if (!isStillBlocked || stranded.length === 0) return { findings: weighed };
  return { findings: weighed, stranded: strandedMessage(stranded) };
}
