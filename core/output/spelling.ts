// Names options, inputs and the cure as the project's language spells them.
import type { Language } from "../stack/project";

export interface Spelling {
  language?: Language;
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
    language,
    name: (path) => path.split(".").map(word).join("."),
    setting: (name, value) =>
      language === "python" ? `${word(name)}=${value ? "True" : "False"}` : `${word(name)}: ${value}`,
  };
}

/** Its reader may never have heard of the package, which is on no registry. */
const FROM_PACKAGE = "from the package pulumi-capacity-guard (see docs/guide.md)";

/** Such as "call keepLiveSize() from the package". Undefined for YAML, which cannot use the transform. */
export function transformCall(language: Language | undefined): string | undefined {
  switch (language) {
    case "nodejs":
      return `call keepLiveSize() ${FROM_PACKAGE}`;
    case "python":
      return `call keep_live_size() ${FROM_PACKAGE}`;
    case "go":
    case "dotnet":
    case "java":
      return `have the program run \`capacity-guard keep\` ${FROM_PACKAGE}`;
    case "yaml":
      return undefined;
    case undefined:
      return `call keepLiveSize(), in Python keep_live_size(), ${FROM_PACKAGE}`;
  }
}
