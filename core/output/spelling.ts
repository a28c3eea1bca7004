// Names options, inputs and the cure as the project's language spells them.
import { quote } from "../model/text";
import type { Language } from "../stack/project";

/** Respells the camelCase words of one of our own phrases. A path in quotes is camelCase in every language, and stays. */
export function spell(phrase: string, language: Language | undefined): string {
  const respelt = (respell: (word: string) => string) =>
    phrase.replace(/"[^"]*"|\b[a-z]+(?:[A-Z][a-z]+)+\b/g, (word) => (word.startsWith('"') ? word : respell(word)));
  if (language === "python") {
    const snakeCased = respelt((word) => word.replace(/[A-Z]/g, (letter) => `_${letter.toLowerCase()}`));
    return snakeCased.replaceAll(": true", "=True").replaceAll(": false", "=False");
  }
  if (language === "go" || language === "dotnet")
    return respelt((word) => word.charAt(0).toUpperCase() + word.slice(1));
  return phrase;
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

/** The resource option that gives a resource its former URN. */
export function aliasOption(urn: string, language: Language | undefined): string {
  switch (language) {
    case "python":
      return `aliases=[${quote(urn)}]`;
    case "go":
      return `pulumi.Aliases([]pulumi.Alias{{URN: pulumi.URN(${quote(urn)})}})`;
    case "dotnet":
      return `Aliases = { new Alias { Urn = ${quote(urn)} } }`;
    case "java":
      return `.aliases(Alias.withUrn(${quote(urn)}))`;
    case "nodejs":
    case "yaml":
    case undefined:
      return `aliases: [${quote(urn)}]`;
  }
}
