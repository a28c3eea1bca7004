// What the transform prints. Each text is about one group, and says what to do.
import type { Problem } from "../core/model/doubt";
import type { Need, Notice } from "../core/model/keep/decide";
import type { Live } from "../core/model/live";
import type { About } from "../core/model/resource";
import type { Situation } from "../core/model/situation";
import type { SizeName } from "../core/model/sizes";
import { quote } from "../core/model/text";
import { conceal } from "../core/output/conceal";
import type { Secrets } from "../core/output/secrets";
import { standingText, waiverToPaste } from "../core/output/waiver-text";
import type { Lowering } from "./lowering";
import type { DeclaredGroup } from "./observe";

/** Stands where the size would. The engine drops it while it is ignored, and otherwise the provider rejects it. */
export const NO_SIZE = "(keepLiveSize() has stopped this run, and says why above)";

/** All that a text about one group draws on. */
export interface Facts {
  declared: DeclaredGroup;
  situation: Situation<Live>;
  lowering: Lowering;
  /** The sizes that the program gives as secrets. */
  secrets: SizeName[];
}

const titleOf = (declared: DeclaredGroup) => declared.kind.rules.wording.title(declared);

/** Any size may equal a secret one. */
function secretSizesOf({ situation, secrets }: Facts): Secrets {
  const sizes = secrets.map((name) => situation.plan.sizes[name]);
  return { texts: [], sizes: sizes.filter((size) => typeof size === "number") };
}

/** Only for a group that could not be read. */
const problemOf = ({ live }: Situation<Live>) => live as Problem;

function wayThrough({ kind, name }: DeclaredGroup): string {
  const size = `set ${kind.rules.paths.desired} to the size that the AWS console shows, without ignoring it`;
  return `While AWS stays unreadable: list ${quote(name)} under except (in Python, exclude), and ${size}.`;
}

export function stopText(facts: Facts, cause: Need | "outgrown", now: number): string {
  if (cause !== "outgrown") return unreadableStopText(facts, cause);
  const what = `${titleOf(facts.declared)} ${loweringText(facts)}, and has outgrown its waiver. That stops the run.`;
  return withWaiverToPaste(what, facts, now);
}

function loweringText({ declared, lowering }: Facts): string {
  const { live, size } = lowering.claim;
  return `runs ${live}, and is not lowered to its new ${declared.kind.rules.paths.desired} of ${size}`;
}

function withWaiverToPaste(what: string, facts: Facts, now: number): string {
  const { claim, waiverSet, standings } = facts.lowering;
  const secrets = secretSizesOf(facts);
  const objections = standings.map((standing) => standingText(...standing));
  const said = conceal([what, ...objections, ...waiverSet.hints].join(" "), secrets);
  return `${said} ${waiverToPaste(claim, waiverSet, now, secrets)}`;
}

function unreadableStopText({ declared, situation }: Facts, need: Need): string {
  const subject = {
    edit: `The edit to its ${declared.kind.rules.paths.desired}`,
    replacement: "Its replacement",
    bounds: "The edit to its min or max",
  }[need];
  return [
    `${titleOf(declared)} is left as it is.`,
    `${subject} needs its live size, which keepLiveSize() could not read: ${problemOf(situation).cause}.`,
    "That stops the run.",
    `Fix: ${problemOf(situation).remedy}, and run again.`,
    wayThrough(declared),
  ].join(" ");
}

/** Undefined where an earlier run has said it. */
export function noticeText(facts: Facts, notice: Notice, now: number): string | undefined {
  if (notice !== "needs-waiver") return conceal(plainNoticeText(facts, notice), secretSizesOf(facts));
  const { declared, situation, lowering } = facts;
  const isNewEdit = situation.said?.desired !== situation.plan.sizes.desired;
  const hasFaultyWaiver = lowering.standings.length + lowering.waiverSet.hints.length > 0;
  if (!isNewEdit && !hasFaultyWaiver) return undefined;
  return withWaiverToPaste(`${titleOf(declared)} ${loweringText(facts)}, since no waiver allows that.`, facts, now);
}

function plainNoticeText({ declared, situation }: Facts, notice: Exclude<Notice, "needs-waiver">): string {
  const { plan, stored, live } = situation;
  const { desired: sizePath, max: maxPath } = declared.kind.rules.paths;
  const title = titleOf(declared);
  const size = plan.sizes.desired;
  const max = plan.ignored.max ? stored?.outputs.max : plan.sizes.max;
  const now = live.status === "found" ? live.sizes.desired : "";

  switch (notice) {
    case "unreadable":
      return (
        `${title}: keepLiveSize() could not read its live size: ${problemOf(situation).cause}. ` +
        `The run goes on with the size ignored, and stops if it has to create the group anew. ${wayThrough(declared)}`
      );
    case "waived":
      return `${title} is lowered from ${now} to its ${sizePath} of ${size}, as a waiver allows.`;
    case "edit-would-delete":
      return (
        `${title} runs ${now}, and its new ${sizePath} of ${size} is not sent, since replaceOnChanges and ` +
        "deleteBeforeReplace would then delete the group. Take the size out of replaceOnChanges."
      );
    case "edit-needs-refresh":
      return (
        `${title} runs ${now}, but Pulumi's state already says ${size}, so its new ${sizePath} is not sent yet. ` +
        "Run `pulumi refresh`, and deploy again."
      );
    case "edit-awaits-group":
      return `${title} is not in AWS. Its new ${sizePath} of ${size} is checked again at the next update.`;
    case "edit-not-recorded":
      return (
        `${title} runs ${now}, below its ${sizePath} of ${size}, and is not raised. keepLiveSize() cannot tell an edit on ` +
        "its first run, or of a secret size. To scale up, set the size in AWS, or raise a plain size again after this update."
      );
    case "sent-after-upgrade":
      return (
        `${title} gets its new sizes only after its upgrade, which can take an hour. Any nodes that the autoscaler adds ` +
        "meanwhile are then removed. Deploy the new sizes and the new version or launch template apart."
      );
    case "above-max":
      return (
        `${title} runs ${now}, above its ${maxPath} of ${max}, so keepLiveSize() cannot protect it from a change of its ` +
        "bounds. Raise the max. If another stack transform sets the max, register that one first."
      );
    case "lowered-to-max":
      return `${title} runs ${now}, above its ${maxPath} of ${max}, and this update lowers it to that. To keep its size, raise the max.`;
  }
}

export const namesakesText = (declared: DeclaredGroup): string =>
  `${titleOf(declared)}: keepLiveSize() cannot tell it from another group of its name on this CLI (upgrade the CLI), and ` +
  "only ignores its size. An edit of its bounds, or a replacement, can shrink it.";

export const faultText = (declared: DeclaredGroup): string =>
  `${titleOf(declared)}: keepLiveSize() met a fault of its own, and stops the run. Fix: report it to the maintainers. ` +
  `Meanwhile, list ${quote(declared.name)} under except (in Python, exclude), and ignore its size.`;

export const noStateText = (cause: string): string =>
  `keepLiveSize() stops the run, since it could not read the stack's state: ${cause}. To go on would overwrite its ` +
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
