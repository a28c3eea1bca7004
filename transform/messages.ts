// What the transform prints of a group: why it stops a run, or what it has to tell. Each text says what to do.
import { placeAt, providerOfStored } from "../core/match/place";
import { type Secrecy, secrecyOf } from "../core/match/secrecy";
import type { Problem } from "../core/model/doubt";
import { boundsInPlace } from "../core/model/keep/bounds";
import type { Decision, Need, Notice, StopCause } from "../core/model/keep/decide";
import { type Live, maxInAws } from "../core/model/live";
import type { AwsPlace } from "../core/model/locator";
import type { About, StoredResource } from "../core/model/resource";
import type { Situation } from "../core/model/situation";
import { known, type Sizes } from "../core/model/sizes";
import { quote } from "../core/model/text";
import { resizeCommand } from "../core/output/aws-command";
import { ignoreSizeText, raiseMaxText, titleFor } from "../core/output/group-wording";
import { linkText } from "../core/output/links";
import { sizeText } from "../core/output/phrases";
import { spellingFor } from "../core/output/spelling";
import type { Language } from "../core/stack/project";
import type { DeclaredGroup, Sources } from "./observe";

export interface Decided {
  declared: DeclaredGroup;
  self: StoredResource;
  situation: Situation<Live>;
}

/** All that a text about a running group draws on. */
interface Facts {
  declared: DeclaredGroup;
  situation: Situation;
  secrecy: Secrecy;
  place?: AwsPlace;
  language?: Language;
}

/** Undefined where there is nothing to say. */
export async function decisionText(sources: Sources, decided: Decided, decision: Decision) {
  const topic = decision.action === "stop" ? decision.cause : decision.notice;
  if (!topic) return undefined;
  const { declared, self, situation } = decided;
  const { live } = situation;
  const title = declaredTitle(declared);
  if (live.status === "missing")
    return `${title} is not in AWS, so its size cannot be raised. Fix: ${refreshFix(situation)}.`;
  if (live.status !== "found") return title + unreadText(declared, live, topic as Need | "unreadable");

  const place = await placeOfStored(sources, decided);
  const secrecy = secrecyOf(declared.kind, sources.run.memo, declared, self);
  const facts = { declared, situation: { ...situation, live }, secrecy, place, language: sources.run.cli.language() };
  return `${title} ${runningText(facts, topic as RunningTopic)}`;
}

/** A transform is not shown the default provider's settings, but the state has them. */
async function placeOfStored({ state }: Sources, { declared, self }: Decided): Promise<AwsPlace | undefined> {
  const locator = declared.kind.locate(self.outputs);
  const loaded = await state.get();
  return locator && placeAt(locator, self.outputs, providerOfStored(self, loaded), loaded);
}

/** Where the command line cannot be seen, the transform would not know of the flag. */
const refreshFix = ({ plan }: Situation<Live>): string =>
  plan.refresh === "unknown" ? "run `pulumi refresh`, and run again" : "run with --refresh";

/** What follows the title of a group that could not be read. */
function unreadText({ kind, name }: DeclaredGroup, { cause, remedy }: Problem, topic: Need | "unreadable"): string {
  const sizePath = kind.rules.paths.desired;
  const wayThrough =
    `While AWS stays unreadable: list ${quote(name)} under except (in Python, exclude), and set ${sizePath} to the ` +
    "size that the AWS console shows, without ignoring it.";
  if (topic === "unreadable") {
    return (
      `: keepLiveSize() could not read its live size: ${cause}. The run goes on with the size ignored, and stops if ` +
      `it has to be created again. ${wayThrough}`
    );
  }
  const subjects = {
    edit: `The edit to its ${sizePath}`,
    replacement: "Its replacement",
    bounds: "The edit to its min or max",
  };
  return (
    ` is left as it is. ${subjects[topic]} needs its live size, which keepLiveSize() could not read: ${cause}. ` +
    `That stops the run. Fix: ${remedy}, and run again. ${wayThrough}`
  );
}

type RunningTopic = Exclude<StopCause | Notice, Need | "unreadable" | "gone">;

const AUTOSCALER_RESTARTS =
  "An autoscaler would start it again, so to stop a service that has one, set the min and max of its scalable target to 0.";

function runningText(facts: Facts, topic: RunningTopic): string {
  const { declared, situation, language } = facts;
  const { rules } = declared.kind;
  const { paths } = rules;
  const spell = spellingFor(language);
  const group = { rules, resource: declared, secrecy: facts.secrecy };
  const liveSizes = situation.live.sizes;
  const statedSize = known(situation.plan.program.desired) ?? 0;
  const statedMax = known(situation.plan.program.max) ?? liveSizes.desired;
  const now = sizeText(facts, liveSizes.desired);
  const size = sizeText(facts, statedSize);
  const max = sizeText(facts, statedMax);
  const aboveMax = `runs ${now}, above its ${paths.max} of ${max}`;
  const raiseMax = `Fix: ${raiseMaxText(group, situation.live, maxInAws(situation.live), spell)}.`;
  const ifItRefreshes =
    situation.plan.refresh === "unknown" ? " if it refreshes, which keepLiveSize() cannot see here" : "";
  const isStopped = rules.type === "service" && statedSize === 0 && !facts.secrecy.sizes;
  const howToStop = isStopped ? ` ${AUTOSCALER_RESTARTS} ${linkText("services.md#stop-a-service")}` : "";

  switch (topic) {
    case "above-max":
      return (
        `${aboveMax}, and this update would lower it to that${ifItRefreshes}. That stops the run. ${raiseMax} ` +
        `If ${max} is meant, ${resizeText(facts, liveSizes, statedMax)}, and run again.`
      );
    case "may-be-replaced":
      return `${aboveMax}. The run stops if it replaces the group. ${raiseMax}`;
    case "stale-state":
      return (
        `runs ${now}, and this update would send a lower size from Pulumi's state. That stops the run. ` +
        `Fix: ${refreshFix(situation)}.`
      );
    case "edit-not-sent":
      return (
        `runs ${now}, but Pulumi's state already says ${size}, so its new ${paths.desired} would not be sent. ` +
        `That stops the run. Fix: ${refreshFix(situation)}.`
      );
    case "raise-would-delete":
      return (
        `runs ${now}. Its new ${paths.desired} of ${size} would replace it, and the new one cannot be created first. ` +
        `That stops the run. Fix: take the size out of ${spell.name("replaceOnChanges")}.`
      );
    case "count-not-its-own":
      return (
        `runs ${now}, and keepLiveSize() has no record that the program set that count. So it does not lower the ` +
        `service to its ${paths.desired} of ${size}, and stops the run. Fix: if ${size} is meant, ` +
        `${resizeText(facts, liveSizes, statedSize)}, and run again. If something scales it, ` +
        `${ignoreSizeText(group, spell)}.${howToStop}`
      );
    case "count-restored":
      return `runs ${now}, and this update sets it to the program's ${paths.desired} of ${size}.`;
    case "not-lowered": {
      const sizesAfter = { ...boundsInPlace(situation), desired: liveSizes.desired };
      return (
        `runs ${now}, and stays as it is: keepLiveSize() does not lower it to its new ${paths.desired} of ${size}. ` +
        `If ${size} is meant, ${resizeText(facts, sizesAfter, statedSize, " after this update")}.${howToStop}`
      );
    }
    case "above-count":
      return (
        `runs ${now}, above its ${paths.desired} of ${size}, and stays as it is: keepLiveSize() has no record that the ` +
        `program set ${now}. If an autoscaler sizes it, ${ignoreSizeText(group, spell)}. ` +
        `If ${size} is meant, ${resizeText(facts, liveSizes, statedSize)}.`
      );
    case "raise-not-recorded":
      return (
        `runs ${now}, below its ${paths.desired} of ${size}, and is not raised: keepLiveSize() applies no new size on ` +
        `its first run, or if the size is a secret. If ${size} is meant, ${resizeText(facts, liveSizes, statedSize)}.`
      );
    case "sent-after-upgrade":
      return (
        "gets its new sizes only after its upgrade, which can take an hour. Any nodes that the autoscaler adds " +
        "meanwhile are then removed. Fix: deploy the new sizes and the new version or launch template apart."
      );
  }
}

/** `sizes` are those that the group has when the command is run. */
function resizeText(facts: Facts, sizes: Sizes, size: number, when = ""): string {
  const { declared, situation, secrecy, place } = facts;
  // A replacement gives the group a name that is not known yet.
  const isNameKnown = !when || situation.plan.action !== "replace";
  const command = isNameKnown && resizeCommand({ group: { rules: declared.kind.rules, secrecy }, place }, sizes, size);
  return command ? `run ${command}${when}` : `set its size to ${sizeText(facts, size)} in AWS${when}`;
}

/** Stands where the size would. The engine drops it while it is ignored, and otherwise the provider rejects it. */
export const NO_SIZE = "(keepLiveSize() has stopped this run, and says why above)";

const declaredTitle = (declared: DeclaredGroup) => titleFor(declared.kind.rules, declared);

export const namesakesText = (declared: DeclaredGroup): string =>
  `${declaredTitle(declared)}: keepLiveSize() cannot tell it from another resource of its name on this CLI (upgrade the CLI), and ` +
  "only ignores its size. An edit of its bounds, or a replacement, can shrink it.";

export const faultText = (declared: DeclaredGroup): string =>
  `${declaredTitle(declared)}: keepLiveSize() met a fault of its own, and stops the run. Fix: report it to the maintainers. ` +
  `Meanwhile, list ${quote(declared.name)} under except (in Python, exclude), and ignore its size.`;

export const noStateText = (cause: string): string =>
  `keepLiveSize() stops the run, since it could not read the stack's state: ${cause}. Going on would overwrite its ` +
  "record of the program's sizes there. Fix: make `pulumi stack export` give this stack's state with the program's " +
  "own environment, and run again.";

export function earlierGroupsText(groups: Pick<About, "name">[]): string {
  const names = groups.map(({ name }) => quote(name)).join(", ");
  return (
    `keepLiveSize() is called after the program has declared ${names}, and cannot protect what comes before it. ` +
    "Fix: move the call above the program's first resource."
  );
}

export const unmatchedText = (pattern: string, among: "group" | "deployed group"): string =>
  `keepLiveSize() was told to leave out ${quote(pattern)}, which matches no ${among}.`;
