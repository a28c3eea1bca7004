// Works out what follows from a template and its parameters. Any other intrinsic keeps its form, so that two updates
// can still be compared.
import { at, isObject, listOf, type Props, remember, textOf } from "../../model/values";
import { child, isPlain, OPAQUE, undecided } from "./terms";

/** What AWS gives back for a NoEcho parameter. */
export const MASK = "****";

/** A dynamic reference without a version is looked up anew. */
const isLookedUp = (text: string) => /\{\{resolve:/.test(text) && !/:\d+\}\}$/.test(text);

/**
 * Nested Fn::Sub can double a text at each level. Once a template has expanded to this many characters and values, its
 * further Fn::Sub with variables are left to AWS. It is about ten times the largest template that can be passed inline.
 */
const MOST_EXPANDED = 500_000;

export type Evaluator = ReturnType<typeof evaluator>;

/** `stack` is the props of the Pulumi resource. */
export function evaluator(document: Props, stack: Props) {
  const [, Partition, , Region, AccountId] = textOf(stack.id)?.split(":") ?? [];
  const pseudo = { Partition, Region, AccountId, StackName: textOf(stack.name) };
  const conditions = new Map<unknown, boolean | symbol>();
  let expanded = 0;

  function ref(name: string): unknown {
    if (name === "AWS::NoValue") return undefined;
    const declared = child(document.Parameters, name);
    if (!declared) {
      if (name.startsWith("AWS::")) return child(pseudo, name.slice(5)) ?? { Ref: name };
      return child(document.Resources, name) ? { Ref: name } : OPAQUE;
    }
    const given = at(stack, `parameters.${name}`) ?? child(declared, "Default");
    const type = String(child(declared, "Type"));
    if (given === undefined || given === MASK) return OPAQUE;
    // What is given is only the name of the place that holds the value.
    if (type.startsWith("AWS::SSM::Parameter::Value")) return { "Fn::Ssm": [given, OPAQUE] };
    return /List/.test(type) && typeof given === "string" ? given.split(",").map((it) => it.trim()) : evaluate(given);
  }

  function join(separator: unknown, parts: unknown): unknown {
    const isText = isPlain(separator) && Array.isArray(parts) && parts.every(isPlain);
    return isText ? evaluate(parts.join(String(separator))) : { "Fn::Join": [separator, parts] };
  }

  function sub(text: unknown, variables: unknown): unknown {
    const hasRunAway = isObject(variables) && expanded > MOST_EXPANDED;
    if (typeof text !== "string" || hasRunAway) return OPAQUE;
    expanded += text.length;
    const parts = text.split(/\$\{([^}]*)\}/).map((part, index) => {
      if (index % 2 === 0) return part;
      if (part.startsWith("!")) return `\${${part.slice(1)}}`;
      return evaluate(child(variables, part) ?? { [part.includes(".") ? "Fn::GetAtt" : "Ref"]: part });
    });
    return /\{\{resolve:/.test(text) && !parts.every(isPlain) ? OPAQUE : join("", parts);
  }

  function findInMap(args: unknown[]): unknown {
    const keys = args.slice(0, 3).map(evaluate);
    if (!keys.every(isPlain)) return undecided(keys);
    return evaluate(keys.reduce<unknown>(child, document.Mappings) ?? child(args[3], "DefaultValue") ?? OPAQUE);
  }

  function evaluate(term: unknown): unknown {
    expanded += typeof term === "string" ? term.length : 1;
    if (typeof term === "string") return isLookedUp(term) ? { "Fn::Resolve": [term, OPAQUE] } : term;
    if (Array.isArray(term)) return term.map(evaluate).filter((item) => item !== undefined);
    if (!isObject(term)) return term;
    if ("Fn::Transform" in term) return OPAQUE;
    const [name = "", args] = Object.entries(term)[0] ?? [];
    const [first, second, third] = [args].flat();
    switch (name) {
      case "Ref":
        return typeof args === "string" ? ref(args) : OPAQUE;
      case "Fn::GetAtt":
        return { [name]: typeof args === "string" ? args.split(/\.(.*)/, 2) : evaluate(args) };
      case "Fn::Sub":
        return sub(first, second);
      case "Fn::Join":
        return join(first, evaluate(second));
      case "Fn::FindInMap":
        return findInMap(listOf(args));
      case "Fn::If": {
        const truth = holds(first);
        if (typeof truth === "boolean") return evaluate(truth ? second : third);
        return { [name]: [truth, evaluate(second), evaluate(third)] };
      }
      default:
        return Object.fromEntries(Object.entries(term).map(([key, inner]) => [key, evaluate(inner)]));
    }
  }

  function holds(name: unknown): boolean | symbol {
    return remember(conditions, name, () => {
      // For a condition that refers to itself.
      conditions.set(name, OPAQUE);
      return test(child(document.Conditions, name));
    });
  }

  function test(term: unknown): boolean | symbol {
    const [name, args] = Object.entries(isObject(term) ? term : {})[0] ?? [];
    if (name === "Condition") return holds(args);
    if (name === "Fn::Equals") {
      const sides = listOf(args).map(evaluate);
      return sides.length === 2 && sides.every(isPlain) ? String(sides[0]) === String(sides[1]) : undecided(sides);
    }
    if (name !== "Fn::And" && name !== "Fn::Or" && name !== "Fn::Not") return typeof term === "boolean" ? term : OPAQUE;
    const truths = listOf(args).map(test);
    const decisive = name !== "Fn::And";
    if (!truths.includes(decisive) && truths.some((it) => typeof it === "symbol")) return undecided(truths);
    return truths.includes(decisive) === (name === "Fn::Or");
  }

  const resources = new Map<string, unknown>();
  return {
    evaluate,
    resource: (id: string) => remember(resources, id, () => evaluate(child(document.Resources, id))),
    /** Whether the resource's Condition holds. */
    exists(id: string): boolean | symbol {
      const condition = child(child(document.Resources, id), "Condition");
      return condition === undefined || holds(condition);
    },
  };
}
