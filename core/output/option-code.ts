// The code that gives a resource an option, fit to paste into a program of the project's language.
import { quote } from "../model/text";
import type { Alias } from "../removals/renames";
import type { Language } from "../stack/project";

/** The options that a fix may have to set inside a component. */
export type AddedOption = { alias: Alias } | { ignoreChanges: string[] };

/** The resource that a transform is for. Without a name, it is any of that type. */
export interface Recipient {
  type: string;
  name?: string;
}

/** Java's builder drops the name and the type under noParent(), but the engine takes the root of any stack for no parent. */
const ANY_ROOT = "urn:pulumi:any::any::pulumi:pulumi:Stack::root";

function aliasValue(alias: Alias, language: Language): string {
  const name = alias.name && quote(alias.name);
  const type = alias.type && quote(alias.type);
  const { noParent } = alias;
  const joined = (...fields: (string | undefined)[]) => fields.filter(Boolean).join(", ");

  switch (language) {
    case "nodejs":
      return `{ ${joined(name && `name: ${name}`, type && `type: ${type}`, noParent && "parent: pulumi.rootStackResource")} }`;
    case "yaml":
      return `{ ${joined(name && `name: ${name}`, type && `type: ${type}`, noParent && "noParent: true")} }`;
    case "python":
      return `pulumi.Alias(${joined(name && `name=${name}`, type && `type_=${type}`, noParent && "parent=pulumi.ROOT_STACK_RESOURCE")})`;
    case "go":
      return `pulumi.Alias{${joined(name && `Name: pulumi.String(${name})`, type && `Type: pulumi.String(${type})`, noParent && "NoParent: pulumi.Bool(true)")}}`;
    case "dotnet":
      return `new Alias { ${joined(name && `Name = ${name}`, type && `Type = ${type}`, noParent && "NoParent = true")} }`;
    case "java": {
      // The builder throws unless the parent comes first.
      const calls = [
        noParent && `.parentUrn(Output.of("${ANY_ROOT}"))`,
        name && `.name(${name})`,
        type && `.type(${type})`,
      ];
      return `Alias.builder()${calls.filter(Boolean).join("")}.build()`;
    }
  }
}

/** The resource option that gives a resource this alias. */
export function aliasOption(alias: Alias, language: Language = "nodejs"): string {
  const value = aliasValue(alias, language);
  const options = {
    nodejs: `aliases: [${value}]`,
    yaml: `aliases: [${value}]`,
    python: `aliases=[${value}]`,
    go: `pulumi.Aliases([]pulumi.Alias{${value}})`,
    dotnet: `Aliases = { ${value} }`,
    java: `.aliases(${value})`,
  };
  return options[language];
}

/**
 * The option `transforms` of a component, by which it adds an option to itself or to a resource inside it. Undefined for
 * Java and YAML, which have no such option.
 */
export function transformsOption(to: Recipient, added: AddedOption, language: Language = "nodejs"): string | undefined {
  const isAlias = "alias" in added;
  const values = isAlias ? aliasValue(added.alias, language) : added.ignoreChanges.map(quote).join(", ");
  const type = quote(to.type);
  const name = to.name && quote(to.name);

  switch (language) {
    case "nodejs": {
      const key = isAlias ? "aliases" : "ignoreChanges";
      const matches = `it.type === ${type}${name ? ` && it.name === ${name}` : ""}`;
      // This SDK shows an unset deleteBeforeReplace as false. Sent back, that would break the replacement of a named group.
      const opts = `{ ...it.opts, ${key}: [...(it.opts.${key} ?? []), ${values}], deleteBeforeReplace: undefined }`;
      return `transforms: [(it) => ${matches} ? { props: it.props, opts: ${opts} } : undefined]`;
    }
    case "python": {
      const key = isAlias ? "aliases" : "ignore_changes";
      const matches = `it.type_ == ${type}${name ? ` and it.name == ${name}` : ""}`;
      const opts = `pulumi.ResourceOptions.merge(it.opts, pulumi.ResourceOptions(${key}=[${values}]))`;
      return `transforms=[lambda it: pulumi.ResourceTransformResult(it.props, ${opts}) if ${matches} else None]`;
    }
    case "go": {
      const key = isAlias ? "Aliases" : "IgnoreChanges";
      const signature = "func(_ context.Context, it *pulumi.ResourceTransformArgs) *pulumi.ResourceTransformResult";
      const statements = [
        `if it.Type != ${type}${name ? ` || it.Name != ${name}` : ""} { return nil }`,
        `it.Opts.${key} = append(it.Opts.${key}, ${values})`,
        "return &pulumi.ResourceTransformResult{Props: it.Props, Opts: it.Opts}",
      ];
      return `pulumi.Transforms([]pulumi.ResourceTransform{${signature} { ${statements.join("; ")} }})`;
    }
    case "dotnet": {
      const statements = [
        `if (it.Type != ${type}${name ? ` || it.Name != ${name}` : ""}) return null;`,
        isAlias ? `it.Options.Aliases.Add(${values});` : `it.Options.IgnoreChanges.AddRange(new[] { ${values} });`,
        "return new ResourceTransformResult(it.Args, it.Options);",
      ];
      return `ResourceTransforms = { async (it, _) => { ${statements.join(" ")} } }`;
    }
    case "java":
    case "yaml":
      return undefined;
  }
}

/** For the languages that `transformsOption` has nothing for. */
export const programIn = (language: Language | undefined): string =>
  language === "java" ? "a Java program" : "a YAML program";
