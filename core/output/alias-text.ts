// Words the fix for a rename or a move.
import type { StoredGroup } from "../match/groups";
import { componentOf, componentTitle, isNamedByComponent } from "../model/components";
import { quote } from "../model/text";
import type { AliasFix } from "../removals/renames";
import type { Language } from "../stack/project";
import { aliasOption, aliasTransform } from "./option-code";

/** `self` is what the sentence calls the new resource that takes the place of the `old` one. */
export function aliasText(old: StoredGroup, { on, alias }: AliasFix, self: string, language?: Language): string {
  const { type, defaults } = old.resource;
  const hasNameOfComponent = isNamedByComponent(old.resource) && !defaults?.includes(old.kind.nameKey);
  if (hasNameOfComponent && alias.name && on.type !== type) {
    return `put the old name ${quote(alias.name)} back, since the ${componentOf(old.resource)} puts its name into its group's, and a new one would replace the group even under an alias`;
  }

  const name = on.name === undefined ? "" : ` ${quote(on.name)}`;
  const component = componentTitle(on.type) ?? componentOf(on);
  if (!component) {
    const holder = on.type === type ? self : `the ${on.type.replace(":index:", ".")}${name}`;
    return `give ${holder} the option ${aliasOption(alias, language)}`;
  }

  if (on.type === type) {
    return `undo the move, since there is no safe way to give an alias to a resource inside an ${component}`;
  }
  // These components run in a process of their own, whose SDK drops the option `aliases`.
  const option = aliasTransform(on, alias, language);
  if (option) return `give the ${component}${name} the option \`${option}\``;
  return `undo the rename or the move, since the project's language has no safe way to give an alias to an ${component}`;
}
