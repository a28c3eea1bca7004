// The code that gives a resource an option, fit to paste into a program of the project's language.
import { quote } from "../model/text";
import type { Alias } from "../removals/renames";
import type { Language } from "../stack/project";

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

// The next two functions give the option `transforms` of an eks or awsx component, or nothing where no such code is harmless.
// Props that a transform returns go through its SDK again, and come out with other dependencies or secrets. So none of this
// code returns any. Java and YAML have no such option, and the SDK of C# changes other options along the way.

/**
 * The engine calls a transform twice for a component: on the program's request, which has a version, and on the component's
 * own registration, which has no version and no props. Only the second needs the alias.
 */
export function aliasTransform(component: Recipient, alias: Alias, language: Language = "nodejs"): string | undefined {
  const value = aliasValue(alias, language);
  const type = quote(component.type);
  const name = component.name && quote(component.name);
  switch (language) {
    case "nodejs": {
      const matches = `${nodeMatch(component)} && !it.opts.version && !Object.keys(it.props).length`;
      return `transforms: [(it) => ${matches} ? { props: {}, opts: { ...it.opts, aliases: [...(it.opts.aliases ?? []), ${value}] } } : undefined]`;
    }
    case "python": {
      const matches = `it.type_ == ${type}${name ? ` and it.name == ${name}` : ""} and not it.opts.version`;
      const opts = `pulumi.ResourceOptions.merge(it.opts, pulumi.ResourceOptions(aliases=[${value}]))`;
      return `transforms=[lambda it: pulumi.ResourceTransformResult(it.props, ${opts}) if ${matches} else None]`;
    }
    case "go": {
      const signature = "func(_ context.Context, it *pulumi.ResourceTransformArgs) *pulumi.ResourceTransformResult";
      const statements = [
        `if it.Type != ${type}${name ? ` || it.Name != ${name}` : ""} || it.Opts.Version != "" { return nil }`,
        `it.Opts.Aliases = append(it.Opts.Aliases, ${value})`,
        "return &pulumi.ResourceTransformResult{Props: it.Props, Opts: it.Opts}",
      ];
      return `pulumi.Transforms([]pulumi.ResourceTransform{${signature} { ${statements.join("; ")} }})`;
    }
    case "dotnet":
    case "java":
    case "yaml":
      return undefined;
  }
}

/** Only the SDK of Node.js shows a transform the request's own list, so that a path can be added with no result. */
export function ignoreTransform(child: Recipient, paths: string[]): string {
  const values = paths.map(quote).join(", ");
  return `transforms: [(it) => { if (${nodeMatch(child)}) it.opts.ignoreChanges?.push(${values}); return undefined; }]`;
}

const nodeMatch = ({ type, name }: Recipient) =>
  `it.type === ${quote(type)}${name ? ` && it.name === ${quote(name)}` : ""}`;
