// Reads a property path, such as an entry of ignoreChanges or replaceOnChanges.
import { isObject, type Props } from "./values";

/** The keys of a path, whether they are set off by dots or by brackets. A key in quotes can have dots of its own. */
export const segmentsOf = (path: string): string[] =>
  [...path.matchAll(/\["(.*?)"\]|[^.[\]]+/g)].map(([plain, quoted]) => quoted ?? plain);

/** The input in which a path lies. */
export const rootOf = (path: string): string => segmentsOf(path)[0] ?? path;

/** Whether it has no brackets and no wildcard. A provider heeds no other path. */
export const isDotted = (path: string): boolean => /^\w+(\.\w+)*$/.test(path);

/** Whether any entry takes in a path, as the engine reads it: with brackets, wildcards, and all that lies below it. */
export function covers(entries: string[], path: string): boolean {
  const wanted = segmentsOf(path);
  const takesIn = (segments: string[]) =>
    segments.length > 0 &&
    segments.length <= wanted.length &&
    segments.every((segment, i) => segment === "*" || segment === wanted[i]);
  return entries.map(segmentsOf).some(takesIn);
}

/** A copy that lacks these paths. A path that leads into a list takes the whole list out. */
export function withoutPaths(props: Props, paths: string[]): Props {
  return paths.map(segmentsOf).reduce(withoutPath, props);
}

function withoutPath(props: Props, [key = "", ...below]: string[]): Props {
  const { [key]: inner, ...rest } = props;
  return below.length > 0 && isObject(inner) ? { ...rest, [key]: withoutPath(inner, below) } : rest;
}

/** The inputs as the engine passes them on: what `ignoreChanges` covers is taken from the old inputs. */
export function withOldInputs(props: Props, old: Props, ignoreChanges: string[]): Props {
  return ignoreChanges.map(segmentsOf).reduce((inputs, path) => withOldValue(inputs, old, path) as Props, props);
}

function withOldValue(value: unknown, old: unknown, [key, ...below]: string[]): unknown {
  // A path that leads into a list takes the whole old list.
  if (key === undefined || Array.isArray(value)) return old;
  if (!isObject(value) || !isObject(old)) return value;
  const keys = key === "*" ? Object.keys({ ...value, ...old }) : [key];
  const replaced = keys.map((name) => [name, withOldValue(value[name], old[name], below)]);
  return { ...value, ...(Object.fromEntries(replaced) as Props) };
}
