// A value of a template, worked out as far as it can be. What is left of it is an intrinsic, or one of two symbols.
import { hasUnknown, isObject, listOf, UNKNOWN } from "../../model/values";

/** A value that only AWS knows, and that may be another in each update. */
export const OPAQUE = Symbol("opaque");

export const isPlain = (term: unknown): term is string | number | boolean =>
  /^(string|number|boolean)$/.test(typeof term);

const isIntrinsic = (term: unknown) =>
  typeof term === "symbol" || (isObject(term) && Object.keys(term).some((key) => /^(Ref$|Fn::)/.test(key)));

export const child = (term: unknown, key: unknown): unknown =>
  isObject(term) && Object.hasOwn(term, String(key)) ? term[String(key)] : undefined;

/** Why these cannot be decided: a preview does not know them yet, or nothing but AWS ever will. */
export const undecided = (terms: unknown) => (hasUnknown(terms) ? UNKNOWN : OPAQUE);

/** The term at a dotted path. An undecided Fn::If on the way stays around it. */
export function termAt(term: unknown, path: string): unknown {
  return path.split(".").reduce(function step(outer, key): unknown {
    const [condition, ...branches] = listOf(child(outer, "Fn::If"));
    if (condition) return { "Fn::If": [condition, ...branches.map((branch) => step(branch, key))] };
    return isIntrinsic(outer) ? undecided(outer) : (child(outer, key) ?? undefined);
  }, term);
}

/** Each value that a term can take. */
export function choicesOf(term: unknown): unknown[] {
  const branches = listOf(child(term, "Fn::If")).slice(1);
  return branches.length > 0 ? branches.flatMap(choicesOf) : [term];
}

/** The logical ids that a term refers to. */
export function referencesOf(term: unknown): string[] {
  const id = child(term, "Ref") ?? listOf(child(term, "Fn::GetAtt"))[0];
  if (typeof id === "string") return [id];
  return typeof term === "object" && term ? Object.values(term).flatMap(referencesOf) : [];
}

const LIKENESS = ["same", "later", "unsure", "differs"] as const;

/** "later" is for `up` to tell, and "unsure" for AWS alone. */
export type Likeness = (typeof LIKENESS)[number];

export function compare(old: unknown, next: unknown): Likeness {
  if (next === UNKNOWN) return "later";
  if (typeof old === "symbol" || typeof next === "symbol") return "unsure";
  if (child(next, "Fn::If") || child(old, "Fn::If")) {
    const [first, ...others] = [old, next].flatMap(choicesOf);
    if (others.every((other) => compare(first, other) === "same")) return "same";
    return hasUnknown(next) ? "later" : "unsure";
  }
  if (typeof old !== "object" || typeof next !== "object" || !old || !next) {
    if (isIntrinsic(old) || isIntrinsic(next)) return hasUnknown(next) ? "later" : "unsure";
    // CloudFormation takes every plain value as text.
    return (isPlain(old) && isPlain(next) ? String(old) === String(next) : old == next) ? "same" : "differs";
  }
  const before = new Map(Object.entries(old));
  const after = new Map(Object.entries(next));
  const all = new Set([...before.keys(), ...after.keys()].map((key) => compare(before.get(key), after.get(key))));
  return LIKENESS.filter((likeness) => all.has(likeness)).at(-1) ?? "same";
}
