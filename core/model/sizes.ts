// The three sizes of a group.
export type Bound = "min" | "max";
export type SizeName = Bound | "desired";
export type Sizes = Record<SizeName, number>;

/** `undefined` is a size that the program leaves out. Zero is a size. */
export type PlannedSize = number | "unknown" | undefined;
export type PlannedSizes = Record<SizeName, PlannedSize>;

/** How many units an instance of each type counts for. */
export type Weights = Record<string, number>;

export const BOUNDS: Bound[] = ["min", "max"];
export const SIZES: SizeName[] = ["min", "max", "desired"];

/** Each differs from any stored bound, and holds no group back. They stand for an edit that does no harm by itself. */
export const LOOSEST: Record<Bound, number> = { min: -1, max: Infinity };

export const mapSizes = <T>(value: (name: SizeName) => T): Record<SizeName, T> => ({
  min: value("min"),
  max: value("max"),
  desired: value("desired"),
});

export const known = (size: PlannedSize | "hidden"): number | undefined =>
  typeof size === "number" ? size : undefined;

export const knownSizes = (sizes?: PlannedSizes): Partial<Sizes> => mapSizes((name) => known(sizes?.[name]));

export const clamp = (size: number, min: number, max: number): number => Math.min(Math.max(size, min), max);

/** AWS refuses sizes that do not fit. */
export const fits = ({ min, max, desired }: Sizes): boolean => min <= desired && desired <= max;
