// The `aws` command that resizes a group outside Pulumi, fit to paste into a shell.
import type { ProgramGroup } from "../match/groups";
import type { AwsPlace } from "../model/locator";
import type { Sizes } from "../model/sizes";
import { holdsSecret } from "../model/secret-paths";
import { quote, shown } from "../model/text";
import { structured, textOf } from "../model/values";
import { sizeText } from "./phrases";

/** The empty quotes part what Pulumi would read as a colour directive, or a CI runner as a command. */
const shellWord = (word: string) =>
  /^[\w@%+=:,./-]+$/.test(word)
    ? word
    : `'${word.replaceAll("'", "'\\''").replace(/(?<=<)(?=\{%)|(?<=##)(?=\[)/g, "''")}'`;

/** `quote` escapes those. It also escapes the three characters that are taken out first, which a shell can be given. */
const hasControlCharacter = (word: string) => /\\[^"\\]/.test(quote(word.replace(/[\\{[]/g, "")));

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
  const own = rules.wording.resizeCommand(place.locator, sizes, (name) => shown(name, secrecy.names));
  if (!own) return undefined;

  const props = place.provider?.props ?? {};
  const isSecret = (setting: string) => holdsSecret(place.secretSettings ?? [], setting);
  const region = place.region ?? textOf(props.region);
  const profile = textOf(props.profile);
  const words = ["aws", ...own];
  if (region) words.push("--region", shown(region, secrecy.region || isSecret("region")));
  if (profile) words.push("--profile", shown(profile, isSecret("profile")));
  if (words.some(hasControlCharacter)) return undefined;
  const assumes = [structured(props.assumeRoles), structured(props.assumeRole)].flat().some(Boolean);
  return `\`${words.map(shellWord).join(" ")}\`${assumes ? " as the role that the provider assumes" : ""}`;
}
