// What the forecast gives. The codes are stable, and each belongs to one outcome of the report.
import type { Problem } from "./doubt";
import type { LimitingSize } from "./plan";
import type { Sizes } from "./sizes";

export const OUTCOMES = {
  keeps: "safe",
  retained: "safe",
  "left-out": "safe",
  "may-be-replaced": "safe",
  "may-be-updated": "safe",
  absent: "absent",
  "nothing-to-check": "absent",
  deferred: "deferred",
  armed: "armed",
  "sends-desired": "shrinks",
  "sends-stale": "shrinks",
  "max-too-low": "shrinks",
  "starts-smaller": "shrinks",
  "starts-empty": "shrinks",
  "deleted-on-error": "shrinks",
  "delete-first": "shrinks",
  "deleted-with-dependency": "shrinks",
  "out-of-bounds": "refused",
  "name-taken": "refused",
  "waits-in-vain": "refused",
  "unit-changes": "incomparable",
  unverified: "unverified",
} as const;

export type Code = keyof typeof OUTCOMES;
export type Outcome = (typeof OUTCOMES)[Code];
type CodeOf<O extends Outcome> = { [C in Code]: (typeof OUTCOMES)[C] extends O ? C : never }[Code];

/** `size` is what the group ends with; for `armed` and `out-of-bounds`, the lowest that the plan asks for. */
export interface Harm {
  code: CodeOf<"armed" | "shrinks" | "refused" | "incomparable">;
  size: number;
  request?: Sizes;
  /** The size that the provider would wait for. */
  awaited?: number;
  /** The size that holds the group down, where that is not the plan's own limiting size. */
  limitedBy?: LimitingSize;
  areBoundsEdited?: boolean;
  /** The size that is sent comes from this run's refresh. */
  isRefreshed?: boolean;
}

/** What an update may do to an unverified group, where that can be told. */
type PossibleHarm = Harm["code"] | "starts-unseen" | "may-start-empty" | "seems-new" | "may-be-import" | "sends-late";

export type Forecast =
  | Harm
  /** With `mayHang`, the provider waits for a size that the group's weighted instances may never add up to. */
  | { code: CodeOf<"safe" | "deferred"> | "absent"; size?: number; mayHang?: boolean }
  | { code: "unverified"; size: number; problem: Problem; risk?: PossibleHarm; isRefreshed?: boolean }
  | { code: "nothing-to-check"; size?: undefined; problem: Problem };

export const isHarm = (forecast: Forecast): forecast is Harm =>
  ["armed", "shrinks", "refused", "incomparable"].includes(OUTCOMES[forecast.code]);
