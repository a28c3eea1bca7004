// Words a dip in a group's capacity. It decides nothing.
import type { Verdict } from "../check";
import { componentOf } from "../model/components";
import type { Dip } from "../model/dips";
import type { Step } from "../model/fixes/steps";
import { shown } from "../model/text";
import { unitName } from "../model/units";
import type { Language } from "../stack/project";
import { inNodeGroupOptions } from "./group-wording";
import { amountText, sizeText, titleOf } from "./phrases";
import { type Spelling, spellingFor } from "./spelling";
import { stepsText } from "./step-text";

const FRACTIONS = new Map(Object.entries({ 2: "half", 3: "a third", 4: "a quarter", 6: "a sixth", 8: "an eighth" }));

/** `now` is the group's size. `growth` has the steps to the count that would match, if any steps lead there. */
export function dipMessage(
  dip: Dip,
  verdict: Verdict,
  now: number,
  growth: Step[] | undefined,
  language?: Language,
): string {
  const { group, live } = verdict;
  const amount = amountText(group, now, live.status === "found" ? unitName(live) : "nodes");
  const { what, why, fix } = dipWords(dip, verdict, now, amount, spellingFor(language));
  const unread =
    "cause" in live ? ` That size is the stored one, since the live one could not be read: ${live.cause}.` : "";
  const steps = growth ? `: ${stepsText(growth, { ...verdict, live: undefined, language })}` : "";
  return [`${titleOf(group)} ${what}.`, `${why}.${unread}`, `Fix: ${fix}${steps}.`].join("\n");
}

function dipWords(dip: Dip, { group }: Verdict, now: number, amount: string, spell: Spelling) {
  const inService = `would have only ${sizeText(group, dip.left)} of its ${amount} in service for a while`;
  const share = shown(shareText(dip.left / now), group.secrecy.sizes);
  switch (dip.cause) {
    case "smaller-size":
      return {
        what: "would get smaller nodes",
        why: `${sizeText(group, now)} × ${dip.from} becomes ${sizeText(group, dip.count)} × ${dip.to}, about ${share} of the capacity`,
        fix: `keep the instance size, or match the capacity with ${sizeText(group, dip.matchingCount)} nodes`,
      };
    case "instance-refresh":
      return {
        what: inService,
        why: "This update starts an instance refresh, which terminates instances before their successors are ready",
        fix: `to launch first, ${launchFirstFix(componentOf(group.resource), spell)}`,
      };
    case "upgrade":
      return {
        what: inService,
        why: 'This update upgrades its nodes, and under the strategy "MINIMAL" EKS terminates them before it launches others',
        fix: `to launch first, set ${spell.name("updateConfig.updateStrategy")} to "DEFAULT", and deploy that before the upgrade`,
      };
    case "new-cluster":
      return {
        what: `has ${amount}, whose successors will join a new cluster that runs nothing`,
        why: "This update replaces the group's cluster, and no workload moves with the nodes",
        fix: "undo the edit that replaces the cluster, or add the new cluster beside it and move the work first",
      };
  }
}

function launchFirstFix(component: string | undefined, spell: Spelling): string {
  const setInComponent = `set ${spell.name("minRefreshPercentage")} to 100`;
  if (component === "eks.Cluster") return `${setInComponent} ${inNodeGroupOptions(spell)}`;
  if (component) return `${setInComponent} on the ${component}`;
  const percentages = `${spell.name("minHealthyPercentage")} to 100 and ${spell.name("maxHealthyPercentage")} to 110 or more`;
  return `set ${percentages} in ${spell.name("instanceRefresh.preferences")}`;
}

function shareText(share: number): string {
  const parts = 1 / share;
  const isFraction = Number.isInteger(parts) || parts > 20;
  return isFraction ? (FRACTIONS.get(`${parts}`) ?? `1/${Math.round(parts)}`) : `${Math.round(share * 100)}%`;
}
