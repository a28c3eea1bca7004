// Reads sizes, and the values that a diff compares, from a resource's props.
import { mapSizes, type PlannedSize, type PlannedSizes } from "../model/sizes";
import { at, hasUnknown, isObject, type Props, textOf, UNKNOWN } from "../model/values";
import type { Paths } from "./rules";

/** aws-native and CloudFormation spell sizes as strings. */
export function sizeOf(value: unknown): PlannedSize {
  if (value === undefined || value === null) return undefined;
  if (typeof value === "number") return value;
  return typeof value === "string" && /^\s*\d+\s*$/.test(value) ? Number(value) : "unknown";
}

export const unitOf = (value: unknown): string | undefined => (value === UNKNOWN ? "unknown" : textOf(value));

export const sizesAt = (props: Props, paths: Paths): PlannedSizes => mapSizes((name) => sizeOf(at(props, paths[name])));

/** The values at `paths`, where an omission counts as a value, and at `optionalPaths`, where it changes nothing. */
export const pick = (props: Props, paths: string[], optionalPaths: string[] = []): Props => ({
  ...Object.fromEntries(paths.map((path) => [path, at(props, path) ?? null])),
  ...Object.fromEntries(optionalPaths.map((path) => [path, at(props, path)])),
});

/** The engine gives an object's keys in no fixed order. */
const withSortedKeys = (_: string, value: unknown) =>
  isObject(value) ? Object.fromEntries(Object.entries(value).sort(([a], [b]) => a.localeCompare(b))) : value;

/** A text that is the same for equal values. */
export const canonical = (value: unknown): string => JSON.stringify(value, withSortedKeys);

/** For a list that the provider treats as a set. */
export const unordered = (list: unknown): unknown =>
  Array.isArray(list) && !hasUnknown(list) ? list.map(canonical).sort() : list;
