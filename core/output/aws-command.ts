// The `aws` command that resizes a group outside Pulumi, fit to paste into a shell.
import type { Group } from "../kinds/kind";
import type { AwsPlace } from "../model/locator";
import type { Sizes } from "../model/sizes";
import { quote } from "../model/text";
import { structured, textOf } from "../model/values";

/** The empty quotes part what Pulumi would read as a colour directive, or a CI runner as a command. */
const shellWord = (word: string) =>
  /^[\w@%+=:,./-]+$/.test(word)
    ? word
    : `'${word.replaceAll("'", "'\\''").replace(/(?<=<)(?=\{%)|(?<=##)(?=\[)/g, "''")}'`;

/** `quote` escapes those. It also escapes the three characters that are taken out first, which a shell can be given. */
const hasControlCharacter = (word: string) => /\\[^"\\]/.test(quote(word.replace(/[\\{[]/g, "")));

/** The command widens the bounds in AWS where the size needs that. Undefined if the group's name is not known or not printable. */
export function resizeCommand(
  { group, place }: { group: Pick<Group, "rules">; place?: AwsPlace },
  live: Sizes,
  desired: number,
): string | undefined {
  const sizes = {
    desired,
    min: desired < live.min ? desired : undefined,
    max: desired > live.max ? desired : undefined,
  };
  const own = place && group.rules.wording.resizeCommand(place.locator, sizes);
  if (!own) return undefined;
  const props = place.provider?.props ?? {};
  const settings = { "--region": place.region ?? textOf(props.region), "--profile": textOf(props.profile) };
  const words = ["aws", ...own, ...Object.entries(settings).flatMap(([flag, value]) => (value ? [flag, value] : []))];
  if (words.some(hasControlCharacter)) return undefined;
  const assumes = [structured(props.assumeRoles), structured(props.assumeRole)].flat().some(Boolean);
  return `\`${words.map(shellWord).join(" ")}\`${assumes ? " as the role that the provider assumes" : ""}`;
}
