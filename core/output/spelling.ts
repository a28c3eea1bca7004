// Names options, inputs and the cure as the project's language spells them.
import { quote } from "../model/text";
import type { Alias } from "../removals/renames";
import type { Language } from "../stack/project";

export interface Spelling {
  /** An option or an input, given in camelCase. A path inside ignoreChanges is camelCase in every language. */
  name(camelCase: string): string;
  /** Such as `waitForSteadyState: true`. */
  setting(camelCase: string, value: boolean): string;
}

export function spellingFor(language: Language | undefined): Spelling {
  function word(camelCase: string): string {
    if (!/^[a-z]+[A-Z]/.test(camelCase)) return camelCase;
    if (language === "python") return camelCase.replace(/[A-Z]/g, (letter) => `_${letter.toLowerCase()}`);
    return language === "go" || language === "dotnet"
      ? camelCase.charAt(0).toUpperCase() + camelCase.slice(1)
      : camelCase;
  }
  return {
    name: (path) => path.split(".").map(word).join("."),
    setting: (name, value) =>
      language === "python" ? `${word(name)}=${value ? "True" : "False"}` : `${word(name)}: ${value}`,
  };
}

/** Such as "call keepLiveSize()". Undefined for YAML, which cannot use the transform. */
export function transformCall(language: Language | undefined): string | undefined {
  switch (language) {
    case "nodejs":
      return "call keepLiveSize()";
    case "python":
      return "call keep_live_size()";
    case "go":
    case "dotnet":
    case "java":
      return "run `capacity-guard keep` from the program";
    case "yaml":
      return undefined;
    case undefined:
      return "call keepLiveSize() in the program (in Python keep_live_size(), in other languages `capacity-guard keep`)";
  }
}

/** How a language writes an alias. Each % stands for a value, or in `option` for the fields. */
interface AliasPattern {
  option: string;
  name: string;
  type: string;
  noParent: string;
}

const IN_NODE = {
  option: "aliases: [{ % }]",
  name: "name: %",
  type: "type: %",
  noParent: "parent: pulumi.rootStackResource",
};

const ALIAS_PATTERNS: Record<Language, AliasPattern> = {
  nodejs: IN_NODE,
  yaml: { ...IN_NODE, noParent: "noParent: true" },
  python: {
    option: "aliases=[pulumi.Alias(%)]",
    name: "name=%",
    type: "type_=%",
    noParent: "parent=pulumi.ROOT_STACK_RESOURCE",
  },
  go: {
    option: "pulumi.Aliases([]pulumi.Alias{{%}})",
    name: "Name: pulumi.String(%)",
    type: "Type: pulumi.String(%)",
    noParent: "NoParent: pulumi.Bool(true)",
  },
  dotnet: { option: "Aliases = { new Alias { % } }", name: "Name = %", type: "Type = %", noParent: "NoParent = true" },
  java: {
    option: ".aliases(Alias.builder()%.build())",
    name: ".name(%)",
    type: ".type(%)",
    // Java's builder has no such field, but the engine takes the root of any stack for no parent.
    noParent: '.parentUrn("urn:pulumi:any::any::pulumi:pulumi:Stack::root")',
  },
};

/** The resource option that gives a resource this alias. */
export function aliasOption({ name, type, noParent }: Alias, language: Language = "nodejs"): string {
  const spelling = ALIAS_PATTERNS[language];
  const filled = (pattern: string, value: string) => pattern.split("%").join(value);
  const fields = [
    name && filled(spelling.name, quote(name)),
    type && filled(spelling.type, quote(type)),
    noParent && spelling.noParent,
  ];
  return filled(spelling.option, fields.filter(Boolean).join(language === "java" ? "" : ", "));
}
