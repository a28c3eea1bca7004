// Words the groups that an update has deleted and will not create again, now that it stops.
import type { Stranded } from "../removals/stranded";
import type { Language } from "../stack/project";
import { sizeText, titleOf } from "./phrases";
import { shellCommand } from "./shell-command";
import { spellingFor } from "./spelling";

export function strandedMessage(stranded: Stranded[], language?: Language): string {
  const lines = stranded.map(({ group, isDeleted, size }) => {
    const what = `${titleOf(group)} ${isDeleted ? "has" : "may have"} been deleted ahead of its replacement, and this update stops before creating it again.`;
    if (!size || group.hasNoSize) return what;
    const ran = sizeText(group, size);
    const input = spellingFor(language).name(group.rules.paths.desired);
    return `${what} It ran ${ran}, so first set its ${input} to at least ${ran}, or it may come back smaller.`;
  });
  const targets = [...new Set(stranded.flatMap((group) => group.targets))];
  const command = shellCommand(["pulumi", "up", ...targets.flatMap((urn) => ["--target", urn])]);
  const them = stranded.length > 1 ? "them" : "it";
  return [
    ...lines,
    `To bring ${them} back at once, run ${command ?? "`pulumi up` with each URN under --target"}.`,
  ].join("\n");
}
