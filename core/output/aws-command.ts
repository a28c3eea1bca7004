// The `aws` command that resizes a group outside Pulumi, fit to paste into a shell.
import type { ProgramGroup } from "../match/groups";
import type { AwsPlace, Locator } from "../model/locator";
import { holdsSecret } from "../model/secret-paths";
import type { SizeName, Sizes } from "../model/sizes";
import { quote, shown } from "../model/text";
import { structured, textOf } from "../model/values";
import { sizeText } from "./phrases";

/** The command widens the bounds in AWS where the size needs that. Undefined if the group's name is not known or not printable. */
export function resizeCommand(
  { group, place }: { group: Pick<ProgramGroup, "rules" | "secrecy">; place?: AwsPlace },
  live: Sizes,
  target: number | "drain",
): string | undefined {
  if (!place) return undefined;
  const { secrecy, rules } = group;
  const desired = target === "drain" ? 0 : target;
  const size = target === "drain" ? "0" : sizeText(group, target);
  const sizes = {
    desired: size,
    min: desired < live.min ? size : undefined,
    max: desired > live.max ? size : undefined,
  };
  const own = rules.type === "scalable-target" ? undefined : resizeArguments(place.locator, sizes, secrecy.names);
  if (!own) return undefined;

  const props = place.provider?.props ?? {};
  const isSecret = (setting: string) => holdsSecret(place.secretSettings ?? [], setting);
  const region = place.region ?? textOf(props.region);
  const profile = textOf(props.profile);
  const words = ["aws", ...own];
  if (region) words.push("--region", shown(region, secrecy.region || isSecret("region")));
  if (profile) words.push("--profile", shown(profile, isSecret("profile")));
  const command = shellCommand(words);
  const assumes = [structured(props.assumeRoles), structured(props.assumeRole)].flat().some(Boolean);
  return command && assumes ? `${command} as the role that the provider assumes` : command;
}

function resizeArguments(locator: Locator, sizes: Record<SizeName, string | undefined>, areNamesSecret: boolean) {
  const name = (text: string) => shown(text, areNamesSecret);
  const stated = (entries: Record<string, string | undefined>) =>
    Object.entries(entries).filter((entry): entry is [string, string] => entry[1] !== undefined);

  switch (locator.service) {
    case "eks": {
      const config = stated(sizes).map(([key, size]) => `${key}Size=${size}`);
      const names = ["--cluster-name", name(locator.clusterName), "--nodegroup-name", name(locator.nodegroupName)];
      return ["eks", "update-nodegroup-config", ...names, "--scaling-config", config.join()];
    }
    case "ecs": {
      const names = ["--cluster", name(locator.clusterName), "--service", name(locator.serviceName)];
      return ["ecs", "update-service", ...names, ...stated({ "--desired-count": sizes.desired }).flat()];
    }
    case "autoscaling": {
      if (!locator.name) return undefined;
      const flags = stated({ "--desired-capacity": sizes.desired, "--min-size": sizes.min, "--max-size": sizes.max });
      return [
        "autoscaling",
        "update-auto-scaling-group",
        "--auto-scaling-group-name",
        name(locator.name),
        ...flags.flat(),
      ];
    }
  }
}

/** The empty quotes part what Pulumi would read as a colour directive, or a CI runner as a command. */
const shellWord = (word: string) =>
  /^[\w@%+=:,./-]+$/.test(word)
    ? word
    : `'${word.replaceAll("'", "'\\''").replace(/(?<=<)(?=\{%)|(?<=##)(?=\[)/g, "''")}'`;

/** `quote` escapes those. It also escapes the three characters that are taken out first, which a shell can be given. */
const hasControlCharacter = (word: string) => /\\[^"\\]/.test(quote(word.replace(/[\\{[]/g, "")));

/** In backticks. Undefined if a word cannot be printed. */
function shellCommand(words: string[]): string | undefined {
  return words.some(hasControlCharacter) ? undefined : `\`${words.map(shellWord).join(" ")}\``;
}
