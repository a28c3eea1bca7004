// Words the loss of a service's scalable target.
import type { Verdict } from "../check";
import type { EngineReason } from "../model/plan";
import { quote } from "../model/text";
import { isRegisteredBesideLeftover, type MovedTarget } from "../removals/lost-targets";
import type { Language } from "../stack/project";
import { aliasText } from "./alias-text";
import { titleOf } from "./phrases";
import { spellingFor } from "./spelling";

const ONE_TARGET = "AWS keeps one target for each service, so deleting the old one deregisters both.";

export function movedTargetMessage({ old, rename }: MovedTarget, language?: Language): string {
  return [
    `${titleOf(old)} would lose its autoscaler.`,
    `The new target ${quote(rename.group.resource.name)} is for the same service. ${ONE_TARGET}`,
    `Fix: ${aliasText(old, rename, "the new target", language)}. If its scaling policies are renamed or moved with it, give each of them an alias too.`,
  ].join("\n");
}

export function replacedTargetMessage({ group, plan, change }: Verdict, language?: Language): string {
  if (isRegisteredBesideLeftover(change)) {
    return [
      `${titleOf(group)} would lose its autoscaler.`,
      `A failed update has left an old target for the same service, which this update deletes. ${ONE_TARGET}`,
      "Fix: deploy once without this target, and then add the target again at once.",
    ].join("\n");
  }
  const spell = spellingFor(language);
  const has = (wanted: EngineReason) => plan.replacement.causes.some(({ reason }) => reason === wanted);
  const steps = [
    has("flag") && "run without --replace for it",
    has("taint") && "run `pulumi state untaint` on its URN",
    !plan.replacement.isForced && `remove the option that replaces it, such as ${spell.name("replaceOnChanges")}`,
  ];
  const isCertain = plan.action === "replace";
  return [
    `${titleOf(group)} ${isCertain ? "would" : "may"} lose its autoscaler.`,
    `The target ${isCertain ? "is" : "may be"} replaced by a new one for the same service. ${ONE_TARGET}`,
    `Fix: ${steps.filter(Boolean).join(", and ")}. A target's bounds change in place, so it needs no replacement.`,
  ].join("\n");
}
